import { z } from 'zod';
import { Time } from '../../primitives/names';
import { ADMINS, operationsOf, OWNERS, pageOf, Paging } from '../../operation/operation';
import { SecretName } from '../kinds';
import { SecretCategory, SecretSetting } from '../records/vault';

const operation = operationsOf('connector');
const path = '/v1/secrets/{name}';

const SecretView = z.object({
  name: z.string(),
  category: SecretCategory,
  provider: z.string().optional(),
  label: z.string().optional(),
  menu_path: z.string().optional().describe('Where the vendor shows or makes it.'),
  hosts: z.array(z.string()),
  is_set: z.boolean(),
  set_at: Time.optional(),
});
export type SecretView = z.infer<typeof SecretView>;

export const listSecrets = operation({
  name: 'secrets.list',
  summary: 'List the vault’s fields and which are set, never their values',
  route: { method: 'GET', path: '/v1/secrets', access: ADMINS },
  input: z.strictObject({ category: SecretCategory.optional(), ...Paging }),
  output: pageOf(SecretView),
});

export const getSecret = operation({
  name: 'secrets.get',
  summary: 'Get a field of the vault, never its value',
  route: { method: 'GET', path, access: ADMINS },
  setting: 'secret',
  input: z.strictObject({ name: SecretName }),
  output: SecretView,
});

export const setSecret = operation({
  name: 'secrets.set',
  summary: 'Set or replace a secret. Connections that refer to it use it at once',
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'secret',
  input: SecretSetting,
  output: SecretView,
});

export const removeSecret = operation({
  name: 'secrets.remove',
  summary: 'Remove a secret. Connections that refer to it stop working',
  route: { method: 'DELETE', path, access: OWNERS },
  setting: 'secret',
  input: z.strictObject({ name: SecretName }),
});
