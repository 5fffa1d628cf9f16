import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ToolgateClient } from '@toolgate/client';
import type { ConfigInput } from '@toolgate/contracts/config';
import { freePort, startMongo } from '@toolgate/servers';
import {
  MONID_KEY,
  secretOf,
  startMonid,
  usd,
  waitFor,
  withSecrets,
  type MonidStandIn,
  type StandInEndpoint,
} from '@toolgate/testing';
import { WORKSPACE } from './seed';

const WORDS = (
  'google maps reviews search profile posts company people email video comments product price ' +
  'scrape page news jobs ads library followers domain traffic keywords images places listing'
).split(' ');
const WORDS_PER_DESCRIPTION = 30;

export interface Bench {
  owner: ToolgateClient;
  agent: ToolgateClient;
  monid: MonidStandIn;
  mongodbUrl: string;
}

export function endpointsFor(count: number): StandInEndpoint[] {
  const wordAt = (seed: number): string => WORDS[((seed * seed) % 1009) % WORDS.length] as string;
  return Array.from({ length: count }, (_, index) => ({
    provider: `provider-${index % 87}`,
    endpoint: `/${wordAt(index)}/${index}`,
    description: Array.from({ length: WORDS_PER_DESCRIPTION }, (_, at) => wordAt(index + at)).join(
      ' ',
    ),
    categories: [`data/${wordAt(index)}`],
    price: { type: 'PER_CALL', amount: usd(0.00015) },
    input: { body: { type: 'object' } },
    run: (input) => ({ micros: 150, output: input }),
  }));
}

function configFor(monid: MonidStandIn): ConfigInput {
  const { provider, endpoint } = monid.endpoints[0] as StandInEndpoint;
  return withSecrets({
    workspace: { id: WORKSPACE },
    people: [{ id: 'owner', role: 'owner' }],
    agents: [{ id: 'agent' }],
    monid: {
      api_key: MONID_KEY,
      base_url: monid.url,
      opening_credits_usd: 1000,
      limits: { per_minute: 100_000_000, per_day: 100_000_000 },
      endpoints: [{ id: 'paid', provider, endpoint, agents: ['agent'], read_only: true }],
    },
  });
}

/** Runs `toolgate start` against a stand-in for Monid, on servers that end with it. */
export async function withToolgate(
  endpoints: StandInEndpoint[],
  work: (bench: Bench) => Promise<void>,
): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), 'toolgate-billing-'));
  const [monid, mongo, port] = await Promise.all([
    startMonid(endpoints),
    startMongo({ dataDir: cwd, onProgress: console.error }),
    freePort(),
  ]);
  await writeFile(join(cwd, 'bench.json'), JSON.stringify(configFor(monid)));
  const settings = {
    NATS_URL: undefined,
    MONGODB_URL: mongo.url,
    TOOLGATE_MASTER_KEY: secretOf('master'),
  };
  const command = [
    fileURLToPath(new URL('toolgate.js', import.meta.url)),
    'start',
    '--config=bench.json',
    '--data-dir=data',
    `--port=${port}`,
  ];
  const child = spawn(process.execPath, command, {
    cwd,
    env: { ...process.env, ...settings },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const closed = once(child, 'close');
  const url = `http://127.0.0.1:${port}`;
  const as = (id: string): ToolgateClient => new ToolgateClient({ url, token: secretOf(id) });
  try {
    await waitFor(async () => (await fetch(`${url}/readyz`)).ok, { timeoutMs: 60_000 });
    await work({ owner: as('owner'), agent: as('agent'), monid, mongodbUrl: mongo.url });
  } finally {
    child.kill();
    await closed;
    await Promise.all([monid.close(), mongo.stop()]);
    await rm(cwd, { recursive: true });
  }
}
