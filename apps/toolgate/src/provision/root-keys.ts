import { createAccount, createOperator, type KeyPair } from '@nats-io/jwt';
import { UsageError } from '@toolgate/cli';
import { keptSecret, newSecret } from '@toolgate/servers';
import { z } from 'zod';

/** Everything else is derived from these, or signed by them. No service is given this file. */
const RootKeys = z.object({
  master_key: z.string().min(32),
  previous_master_key: z.string().min(32).optional(),
  operator_key: z.string().min(32),
  database_seed: z.string().min(32),
  database_admin_password: z.string(),
  database_admin_url: z.string().optional(),
  nats_operator: z.string().startsWith('SO'),
  nats_system: z.string().startsWith('SA'),
  nats_services: z.string().startsWith('SA'),
  nats_clients: z.string().startsWith('SA'),
});
export type RootKeys = z.infer<typeof RootKeys>;

export const seedOf = (pair: KeyPair): string => Buffer.from(pair.getSeed()).toString();

function generate(): string {
  const keys: RootKeys = {
    master_key: process.env.TOOLGATE_MASTER_KEY || newSecret(),
    operator_key: newSecret(),
    database_seed: newSecret(),
    database_admin_password: newSecret(),
    nats_operator: seedOf(createOperator()),
    nats_system: seedOf(createAccount()),
    nats_services: seedOf(createAccount()),
    nats_clients: seedOf(createAccount()),
  };
  return JSON.stringify(keys, null, 2);
}

export async function keptRootKeys(path: string): Promise<RootKeys> {
  const text = await keptSecret(path, generate);
  try {
    return RootKeys.parse(JSON.parse(text));
  } catch (error) {
    const fault = error instanceof z.ZodError ? z.prettifyError(error) : 'It is not JSON.';
    throw new UsageError(`${path} cannot be used. Correct it, or restore it.\n${fault}`);
  }
}
