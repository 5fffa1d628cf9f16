import { z } from 'zod';
import { connectionKind } from './kind';
import { HttpUrl, SecretName } from './parts';

const secret = SecretName.describe('The name of the provider’s key in the vault.');
const origin = HttpUrl.describe('The provider’s host, or a proxy that the secret is bound to.');

const SearchSetup = z.strictObject({
  secret: secret.default('brave_api_key'),
  base_url: origin.default('https://api.search.brave.com'),
});
export type SearchSetup = z.infer<typeof SearchSetup>;

const ModelSetup = z.strictObject({
  secret: secret.default('anthropic_api_key'),
  base_url: origin.default('https://api.anthropic.com'),
  model: z.string().min(1).max(200).default('claude-haiku-5-5'),
  max_tokens: z
    .int()
    .min(1)
    .max(16_000)
    .default(4096)
    .describe('The longest answer that an agent may ask for.'),
});
export type ModelSetup = z.infer<typeof ModelSetup>;

export const SEARCH_KIND = connectionKind({ file: SearchSetup, plainFields: ['secret'] });
export const MODEL_KIND = connectionKind({ file: ModelSetup, plainFields: ['secret', 'model'] });
