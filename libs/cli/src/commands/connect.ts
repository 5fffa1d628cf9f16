import { ToolgateClient } from '@toolgate/client';
import type { Access } from '@toolgate/contracts/operation';
import { Option } from 'commander';
import { UsageError } from '../usage-error';
import { plainFetch } from './plain-fetch';
import { resolveText } from './values';

export interface SharedFlags {
  url: string;
  key?: string;
  token?: string;
  operatorKey?: string;
  json?: true;
}

export const DEFAULT_URL = 'http://127.0.0.1:8080';

// Only an agent's key is taken from the environment. An agent with a shell shares its person's
// environment and files, and must not find there what would let it approve its own call.
export const sharedOptions = (): Option[] => [
  new Option('--url <url>', 'Toolgate’s address').env('TOOLGATE_URL').default(DEFAULT_URL),
  new Option('--key <key>', 'An agent’s key').env('TOOLGATE_KEY'),
  new Option('--token <token>', 'A person’s token. Asked for at a terminal if left out'),
  new Option('--operator-key <key>', 'The operator’s key. Asked for at a terminal if left out'),
  new Option('--json', 'Print the reply as JSON'),
];

async function askHidden(what: string, flag: string): Promise<string> {
  if (!process.stdin.isTTY) {
    throw new UsageError(`This command needs ${what}. Give ${flag}, or run it at a terminal.`);
  }
  const { createInterface } = await import('node:readline/promises');
  // With no output, nothing that is typed is echoed.
  const reader = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(`Paste ${what} (it stays hidden): `);
  try {
    for await (const line of reader) return line;
    throw new UsageError('Cancelled.');
  } finally {
    reader.close();
    process.stderr.write('\n');
  }
}

function secretFor(access: Access[], { key, token, operatorKey }: SharedFlags): Promise<string> {
  const people = access.some((kind) => kind !== 'agent' && kind !== 'operator');
  const given =
    (access.includes('operator') && operatorKey) ||
    (people && token) ||
    (access.includes('agent') && key);
  if (given) return resolveText(given);
  if (people) return askHidden('a person’s token', '--token');
  if (access.includes('operator')) return askHidden('the operator’s key', '--operator-key');
  throw new UsageError('This command needs an agent’s key. Give --key, or set TOOLGATE_KEY.');
}

/** A client with the kind of credential that the route takes. */
export async function connect(access: Access[], flags: SharedFlags): Promise<ToolgateClient> {
  const token = access.includes('anyone') ? undefined : (await secretFor(access, flags)).trim();
  return new ToolgateClient({ url: flags.url || DEFAULT_URL, token, fetch: plainFetch });
}
