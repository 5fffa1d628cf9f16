import { ENTRIES } from './apps';
import { keyProvider, type Provider, type ProviderField } from './entry';

const AWS_KEY = 'IAM > Users > your user > Security credentials > Create access key';

/** The vault offers the fields of the catalogue's kinds, and those of other well-known APIs. */
// prettier-ignore
const PROVIDERS: Provider[] = [
  ...ENTRIES.flatMap(({ provider }) => provider ?? []),
  keyProvider('OpenAI', 'ai_models', 'openai_api_key', 'api.openai.com', 'Platform > Settings > API keys'),
  keyProvider('Google Gemini', 'ai_models', 'gemini_api_key', 'generativelanguage.googleapis.com', 'Google AI Studio > Get API key'),
  keyProvider('Mistral', 'ai_models', 'mistral_api_key', 'api.mistral.ai', 'Console > API Keys'),
  keyProvider('Tavily', 'search', 'tavily_api_key', '*.tavily.com', 'Overview > API Keys'),
  keyProvider('Exa', 'search', 'exa_api_key', '*.exa.ai', 'Dashboard > API Keys'),
  keyProvider('Cloudflare', 'cloud', 'cloudflare_api_token', '*.cloudflare.com', 'My Profile > API Tokens > Create Token'),
  keyProvider('Google Cloud', 'cloud', 'google_cloud_api_key', '*.googleapis.com', 'APIs & Services > Credentials > Create credentials'),
  {
    name: 'Amazon Web Services',
    category: 'cloud',
    hosts: ['*.amazonaws.com'],
    fields: [
      { name: 'aws_access_key_id', label: 'Access key ID', menuPath: AWS_KEY },
      { name: 'aws_secret_access_key', label: 'Secret access key', menuPath: AWS_KEY },
    ],
  },
];

/** By the name of the secret. */
export const PROVIDER_FIELDS: ReadonlyMap<string, ProviderField & { provider: Provider }> = new Map(
  PROVIDERS.flatMap((provider) =>
    provider.fields.map((field) => [field.name, { ...field, provider }]),
  ),
);
