import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NATS_RECIPE, startNats, type NatsServer } from '@toolgate/servers';
import { dockerEngine, startInContainer } from './containers';
import { sharedMongoUrl } from './shared-mongo';
import { temporaryDirectory } from './temporary-directory';

interface TestServers {
  env: Record<string, string>;
  stop(): Promise<void>;
}

/** Toolgate's settings for this server. Its creds file is written into `folder`. */
export async function natsSettings(
  { url, creds, clients }: Pick<NatsServer, 'url' | 'creds' | 'clients'>,
  folder: string,
): Promise<Record<string, string>> {
  const credsPath = join(folder, 'services.creds');
  await writeFile(credsPath, creds, { mode: 0o600 });
  return {
    NATS_URL: url,
    NATS_CREDS: credsPath,
    NATS_CLIENTS_SIGNING_KEY: clients.signingKey,
    NATS_PUBLIC_URLS: url,
    NATS_WEBSOCKET_URL: clients.websocketUrl,
  };
}

async function dropDatabase(url: string): Promise<void> {
  const { default: mongoose } = await import('mongoose');
  const client = new mongoose.mongo.MongoClient(url);
  try {
    await client.db().dropDatabase();
  } finally {
    await client.close();
  }
}

/** A NATS server of the caller's own, and a new database on the mongod that the run shares. */
export async function testServers(): Promise<TestServers> {
  const database = new URL(await sharedMongoUrl());
  database.pathname = `test_${randomUUID()}`;
  const dataDir = temporaryDirectory();
  const nats =
    process.env.TOOLGATE_TEST_SERVERS === 'docker'
      ? await startInContainer(NATS_RECIPE, await dockerEngine())
      : await startNats({ dataDir, onProgress: console.error });
  return {
    env: { ...(await natsSettings(nats, dataDir)), MONGODB_URL: database.href },
    async stop() {
      await Promise.all([nats.stop(), dropDatabase(database.href)]);
    },
  };
}
