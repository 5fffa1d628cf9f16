import { z } from 'zod';
import { Time } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import { SecretName } from '../kinds';

const SecretHosts = z
  .array(
    z
      .string()
      .toLowerCase()
      .max(253)
      .regex(
        /^(\*\.(?=.*\.))?[a-z0-9_-]+(\.[a-z0-9_-]+)*$/,
        'Give a host such as api.example.com or *.example.com, with no scheme, port or path',
      ),
  )
  .min(1)
  .max(20)
  .describe('The only hosts that it is sent to.');

/** What may be known of a secret in the vault. Its value stays sealed. */
const VaultSecret = z.strictObject({
  name: SecretName,
  hosts: SecretHosts,
  revision: z.string().describe('Changes whenever it is set.'),
  set_at: Time,
});
export type VaultSecret = z.infer<typeof VaultSecret>;

/** By name. */
export const SECRETS = recordKind({ name: 'secret', owner: 'connector', schema: VaultSecret });

export const SecretCategory = z.enum(['ai_models', 'search', 'cloud', 'erp_finance', 'custom']);
export type SecretCategory = z.infer<typeof SecretCategory>;

export const SecretSetting = z.strictObject({
  name: SecretName,
  value: z.string().trim().min(1).max(20_000).describe('Never shown again.'),
  hosts: SecretHosts.optional().describe(
    'The only hosts that it is sent to. A provider’s field has the provider’s by default.',
  ),
});
export type SecretSetting = z.infer<typeof SecretSetting>;
