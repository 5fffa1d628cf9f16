import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { createUser, encodeUser, fromSeed, type KeyPair } from '@nats-io/jwt';
import type { Permissions } from '@toolgate/bus';
import { print, UsageError } from '@toolgate/cli';
import { trustSettings, writePrivateFile } from '@toolgate/servers';
import { serviceKeyOf, type Service } from '@toolgate/service';
import { SERVICES } from '../services';
import { permissionsOf, SETUP_PERMISSIONS } from './bus-users';
import { databaseUrlOf } from './database';
import { keptRootKeys, seedOf, type RootKeys } from './root-keys';
import { SETUP_USER } from './setup-bus';

type Variables = Record<string, string | undefined>;

const ADMIN = 'admin';
const ACCOUNTS_FILE = 'nats-accounts.conf';

const pairOf = (seed: string): KeyPair => fromSeed(Buffer.from(seed));

/** Unquoted, which Compose and `kubectl --from-env-file` read alike. */
function envFile(variables: Variables): string {
  const given = Object.entries(variables).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}=${value}\n`).join('');
}

async function natsLogin(keys: RootKeys, name: string, allowed: Permissions): Promise<Variables> {
  const user = createUser();
  const token = await encodeUser(name, user, pairOf(keys.nats_services), allowed);
  return { NATS_USER_JWT: token, NATS_USER_SEED: seedOf(user) };
}

async function variablesOf(service: Service, keys: RootKeys, adminUrl: string): Promise<Variables> {
  const { name } = service;
  const { master_key: master, previous_master_key: previous } = keys;
  return {
    ...(await natsLogin(keys, name, permissionsOf(service))),
    TOOLGATE_STREAMS: service.needs?.keepsStreams ? 'make' : 'await',
    MONGODB_URL: databaseUrlOf(adminUrl, keys.database_seed, name),
    TOOLGATE_SERVICE_KEY: serviceKeyOf(master, name),
    TOOLGATE_PREVIOUS_SERVICE_KEY: previous && serviceKeyOf(previous, name),
    // The gateway checks the operator's key, and the workspace service keeps others from reusing it.
    TOOLGATE_OPERATOR_KEY: ['gateway', 'workspace'].includes(name) ? keys.operator_key : undefined,
    NATS_CLIENTS_SIGNING_KEY: name === 'gateway' ? keys.nats_clients : undefined,
  };
}

async function natsAccounts(keys: RootKeys): Promise<string> {
  const settings = await trustSettings({
    signer: pairOf(keys.nats_operator),
    system: pairOf(keys.nats_system),
    services: pairOf(keys.nats_services),
    clients: pairOf(keys.nats_clients),
  });
  const lines = Object.entries(settings).map(
    ([name, value]) => `${name}: ${JSON.stringify(value, null, 2)}\n`,
  );
  return lines.join('');
}

function adminUrlOf(keys: RootKeys): string {
  const given = keys.database_admin_url;
  return given ?? `mongodb://${ADMIN}:${keys.database_admin_password}@mongodb/?replicaSet=toolgate`;
}

async function filesOf(keys: RootKeys): Promise<Record<string, string>> {
  const adminUrl = adminUrlOf(keys);
  const permissions = SERVICES.map((service) => [service.name, permissionsOf(service)]);
  const files: Record<string, string> = {
    '.gitignore': '*\n',
    [ACCOUNTS_FILE]: await natsAccounts(keys),
    'nats-permissions.json': JSON.stringify(
      { ...Object.fromEntries(permissions), setup: SETUP_PERMISSIONS },
      null,
      2,
    ),
    'mongodb.env': envFile({
      MONGO_INITDB_ROOT_USERNAME: ADMIN,
      MONGO_INITDB_ROOT_PASSWORD: keys.database_admin_password,
    }),
    'setup.env': envFile({
      ...(await natsLogin(keys, SETUP_USER, SETUP_PERMISSIONS)),
      MONGODB_URL: adminUrl,
      TOOLGATE_DATABASE_SEED: keys.database_seed,
    }),
  };
  for (const service of SERVICES) {
    files[`${service.name}.env`] = envFile(await variablesOf(service, keys, adminUrl));
  }
  return files;
}

/** Safe to run again: the root keys stay, and what follows from them is written anew. */
export async function writeSecrets({ out }: { out: string }): Promise<void> {
  if (!/^$|^mongodb(\+srv)?:\/\/\S+$/.test(process.env.MONGODB_URL ?? '')) {
    throw new UsageError('MONGODB_URL must start with mongodb:// or mongodb+srv://.');
  }
  await mkdir(out, { recursive: true, mode: 0o700 });
  const rootFile = join(out, 'root-keys.json');
  const keys = await keptRootKeys(rootFile);
  if (process.env.MONGODB_URL) {
    keys.database_admin_url = process.env.MONGODB_URL;
    await writePrivateFile(rootFile, JSON.stringify(keys, null, 2));
  }
  for (const [name, text] of Object.entries(await filesOf(keys))) {
    await writePrivateFile(join(out, name), text);
  }
  // It holds public keys only, and NATS may run as another user.
  await chmod(join(out, ACCOUNTS_FILE), 0o644);
  print(`Wrote each service’s credentials to ${out}.`);
  print(
    `Keep a copy of ${rootFile} somewhere safe: stored credentials cannot be opened without it.`,
  );
}
