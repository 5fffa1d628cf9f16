import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import {
  createAccount,
  createOperator,
  encodeAccount,
  encodeOperator,
  encodeUser,
  fmtCreds,
  fromSeed,
  type KeyPair,
} from '@nats-io/jwt';
import { asSigner, newUser, withPublicKeyKept } from './nats-key-pairs';
import { keptSecret, writePrivateFile } from './private-file';
import { freePort } from './process/free-port';
import {
  launch,
  type Address,
  type Plan,
  type Recipe,
  type Server,
  type ServerOptions,
} from './process/launch';
import { SetupError } from './setup-error';

export interface NatsServer extends Server {
  /** The text of a creds file for the services' user. */
  creds: string;
  /** The account of outside clients, whose key lasts as long as this server does. */
  clients: { signingKey: string; publicUrls: string[]; websocketUrl: string };
}

type NatsAccess = Pick<NatsServer, 'url' | 'creds' | 'clients'>;

interface NatsOptions extends ServerOptions {
  /** An earlier server's `clients.signingKey`, if its gateways are still running. */
  clientsKey?: string;
}

const SIGN_IN_SECONDS = 15;
const CONFIG_FILE = 'server.conf';

// An account's token grants nothing that it does not name; -1 means no limit.
const MESSAGING = { conn: -1, subs: -1, data: -1, payload: -1, imports: -1, exports: -1 };
const JETSTREAM = { mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };

const asText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** Streams are filed under their account's public key, so this one key must outlive a restart. */
async function servicesAccount(folder: string): Promise<KeyPair> {
  const path = join(folder, 'services.seed');
  const seed = await keptSecret(path, () => asText(createAccount().getSeed()));
  try {
    return asSigner(fromSeed(new TextEncoder().encode(seed)));
  } catch {
    throw new SetupError(`${path} is damaged. Restore it from a backup: the streams depend on it.`);
  }
}

type TrustKeys = Record<'signer' | 'system' | 'services' | 'clients', KeyPair>;

/** The settings for operator mode. They hold no secret. */
export async function trustSettings({
  signer,
  system,
  services,
  clients,
}: TrustKeys): Promise<object> {
  const limits = { ...MESSAGING, ...JETSTREAM, wildcards: true };
  const clientLimits = { ...MESSAGING, imports: 0, exports: 0 };
  return {
    operator: await encodeOperator('toolgate', signer),
    system_account: system.getPublicKey(),
    resolver: 'MEMORY',
    resolver_preload: {
      [system.getPublicKey()]: await encodeAccount('system', system, {}, { signer }),
      [services.getPublicKey()]: await encodeAccount('services', services, { limits }, { signer }),
      [clients.getPublicKey()]: await encodeAccount(
        'clients',
        clients,
        { limits: clientLimits },
        { signer },
      ),
    },
  };
}

async function credsIn(account: KeyPair): Promise<string> {
  const user = newUser();
  return asText(fmtCreds(await encodeUser('services', user, account), user));
}

/** How to reach the server that was last started in this data directory, if one ever was. */
export async function embeddedNatsLogin(dataDir: string): Promise<{ url: string; creds: string }> {
  const read = (file: string): Promise<string> => readFile(join(dataDir, 'nats', file), 'utf8');
  const { listen } = JSON.parse(await read(CONFIG_FILE)) as { listen: string };
  const account = fromSeed(Buffer.from((await read('services.seed')).trim()));
  return { url: `nats://${listen}`, creds: await credsIn(account) };
}

async function prepare(
  folder: string,
  { bind, host, port }: Address,
  clientsKey?: string,
): Promise<Plan<NatsAccess>> {
  const account = await servicesAccount(folder);
  const clientAccount = clientsKey ? fromSeed(Buffer.from(clientsKey)) : createAccount();
  const websocketPort = await freePort();
  const settings = {
    listen: `${bind}:${port}`,
    websocket: { listen: `${bind}:${websocketPort}`, no_tls: true },
    jetstream: { store_dir: '.' },
    // By default, a client that stalls for 2 s as it signs in is dropped, and notices only after 20.
    authorization: { timeout: SIGN_IN_SECONDS },
    ...(await trustSettings({
      signer: asSigner(createOperator()),
      system: withPublicKeyKept(createAccount()),
      services: account,
      clients: withPublicKeyKept(clientAccount),
    })),
  };
  await writePrivateFile(join(folder, CONFIG_FILE), JSON.stringify(settings, null, 2));

  const creds = await credsIn(account);
  const url = `nats://${host}:${port}`;
  const signingKey = asText(clientAccount.getSeed());
  const clients = { signingKey, publicUrls: [url], websocketUrl: `ws://${host}:${websocketPort}` };
  return {
    args: ['--config', CONFIG_FILE],
    otherPorts: [websocketPort],
    access: { url, creds, clients },
  };
}

export const NATS_RECIPE: Recipe<NatsAccess> = {
  program: 'nats-server',
  folder: 'nats',
  // Go spins on any core that it may use, so one is left to Node, whose thread is the busier.
  env: { GOMAXPROCS: String(Math.max(1, availableParallelism() - 1)) },
  readyLogLine: 'Server is ready',
  faultIn: (line) => /(?:\[FTL\]|^nats-server:) (.+)/.exec(line)?.[1],
  prepare,
};

/** Starts nats-server with JetStream on a free loopback port, for holders of `creds` only. */
export function startNats({ clientsKey, ...options }: NatsOptions): Promise<NatsServer> {
  return launch(
    { ...NATS_RECIPE, prepare: (folder, address) => prepare(folder, address, clientsKey) },
    options,
  );
}
