import type { SecretCategory } from '@toolgate/contracts/connector';

export interface ProviderField {
  name: string;
  label: string;
  /** Where the vendor shows or makes it. */
  menuPath: string;
  /** It opens nothing by itself, so an adapter may read it and replies may hold it. */
  isPlain?: true;
}

export interface Provider {
  name: string;
  category: SecretCategory;
  /** Where its fields may go, unless an owner says otherwise. */
  hosts: string[];
  fields: ProviderField[];
}

function keyed(
  name: string,
  category: SecretCategory,
  key: string,
  host: string,
  menuPath: string,
): Provider {
  return { name, category, hosts: [host], fields: [{ name: key, label: 'API key', menuPath }] };
}

const NETSUITE_INTEGRATION =
  'Setup > Integration > Manage Integrations > New, with Token-Based Authentication ticked';
const NETSUITE_TOKEN = 'Setup > Users/Roles > Access Tokens > New';
const SAP_ARRANGEMENT = 'Communication Management > Communication Arrangements';
const SAP_USER = 'Communication Management > Maintain Communication Users';
const AWS_KEY = 'IAM > Users > your user > Security credentials > Create access key';

// prettier-ignore
export const PROVIDERS: Provider[] = [
  keyed('Anthropic', 'ai_models', 'anthropic_api_key', 'api.anthropic.com', 'Console > Settings > API keys'),
  keyed('OpenAI', 'ai_models', 'openai_api_key', 'api.openai.com', 'Platform > Settings > API keys'),
  keyed('Google Gemini', 'ai_models', 'gemini_api_key', 'generativelanguage.googleapis.com', 'Google AI Studio > Get API key'),
  keyed('Mistral', 'ai_models', 'mistral_api_key', 'api.mistral.ai', 'Console > API Keys'),
  keyed('Brave Search', 'search', 'brave_api_key', 'api.search.brave.com', 'Dashboard > API Keys'),
  keyed('Tavily', 'search', 'tavily_api_key', '*.tavily.com', 'Overview > API Keys'),
  keyed('Exa', 'search', 'exa_api_key', '*.exa.ai', 'Dashboard > API Keys'),
  keyed('Cloudflare', 'cloud', 'cloudflare_api_token', '*.cloudflare.com', 'My Profile > API Tokens > Create Token'),
  keyed('Google Cloud', 'cloud', 'google_cloud_api_key', '*.googleapis.com', 'APIs & Services > Credentials > Create credentials'),
  {
    name: 'Amazon Web Services',
    category: 'cloud',
    hosts: ['*.amazonaws.com'],
    fields: [
      { name: 'aws_access_key_id', label: 'Access key ID', menuPath: AWS_KEY },
      { name: 'aws_secret_access_key', label: 'Secret access key', menuPath: AWS_KEY },
    ],
  },
  {
    name: 'NetSuite',
    category: 'erp_finance',
    hosts: ['*.suitetalk.api.netsuite.com'],
    fields: [
      { name: 'netsuite_account_id', label: 'Account ID', menuPath: 'Setup > Company > Company Information', isPlain: true },
      { name: 'netsuite_consumer_key', label: 'Consumer key', menuPath: NETSUITE_INTEGRATION },
      { name: 'netsuite_consumer_secret', label: 'Consumer secret', menuPath: NETSUITE_INTEGRATION },
      { name: 'netsuite_token_id', label: 'Token ID', menuPath: NETSUITE_TOKEN },
      { name: 'netsuite_token_secret', label: 'Token secret', menuPath: NETSUITE_TOKEN },
    ],
  },
  {
    name: 'SAP S/4HANA Cloud',
    category: 'erp_finance',
    hosts: ['*.s4hana.cloud.sap', '*.s4hana.ondemand.com'],
    fields: [
      { name: 'sap_host', label: 'API host', menuPath: `${SAP_ARRANGEMENT} > API-URL`, isPlain: true },
      { name: 'sap_user', label: 'Communication user', menuPath: SAP_USER, isPlain: true },
      { name: 'sap_password', label: 'Password', menuPath: SAP_USER },
      { name: 'sap_scenario_id', label: 'Scenario ID (optional)', menuPath: `${SAP_ARRANGEMENT} > Scenario ID`, isPlain: true },
    ],
  },
];

const FIELDS = new Map(
  PROVIDERS.flatMap((provider) =>
    provider.fields.map((field) => [field.name, { ...field, provider }]),
  ),
);

export function fieldNamed(name: string): (ProviderField & { provider: Provider }) | undefined {
  return FIELDS.get(name);
}
