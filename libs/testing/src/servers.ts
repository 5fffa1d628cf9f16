import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NATS_RECIPE, startNats } from '@toolgate/servers';
import { dockerEngine, startInContainer } from './containers';
import { sharedMongoUrl } from './shared-mongo';
import { temporaryDirectory } from './temporary-directory';

export interface TestServers {
  /** `NATS_CREDS` is the path of a creds file. */
  env: {
    NATS_URL: string;
    NATS_CREDS: string;
    NATS_CLIENTS_SIGNING_KEY: string;
    NATS_PUBLIC_URLS: string;
    NATS_WEBSOCKET_URL: string;
    MONGODB_URL: string;
  };
  stop(): Promise<void>;
}

async function ownNats(): Promise<{
  env: Omit<TestServers['env'], 'MONGODB_URL'>;
  stop(): Promise<void>;
}> {
  const dataDir = temporaryDirectory();
  const { url, creds, clients, stop } =
    process.env.TOOLGATE_TEST_SERVERS === 'docker'
      ? await startInContainer(NATS_RECIPE, await dockerEngine())
      : await startNats({ dataDir, onProgress: console.error });
  const credsPath = join(dataDir, 'services.creds');
  await writeFile(credsPath, creds, { mode: 0o600 });
  return {
    env: {
      NATS_URL: url,
      NATS_CREDS: credsPath,
      NATS_CLIENTS_SIGNING_KEY: clients.signingKey,
      NATS_PUBLIC_URLS: url,
      NATS_WEBSOCKET_URL: clients.websocketUrl,
    },
    stop,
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
  const nats = await ownNats();
  return {
    env: { ...nats.env, MONGODB_URL: database.href },
    async stop() {
      await Promise.all([nats.stop(), dropDatabase(database.href)]);
    },
  };
}
