import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tell, UsageError } from '@toolgate/cli';
import { lockDataDirectory, runningMongoUrl, SetupError, startMongo } from '@toolgate/servers';
import {
  causeOf,
  connectDatabase,
  readSettings,
  StartError,
  type Settings,
} from '@toolgate/service';
import type { Connection, mongo } from 'mongoose';
import { SERVICES } from '../services';

export interface BackupFlags {
  dataDir: string;
  overwrite?: true;
}

export interface RestoreFlags extends BackupFlags {
  keepKeys?: true;
}

export const factsOf = (
  db: mongo.Db,
  service: string,
): mongo.Collection<{ _id: string } & mongo.Document> => db.collection(`${service}_facts`);

export const isEmbedded = (): boolean => !process.env.MONGODB_URL;

/** The database may hold other programs' collections, which are left alone. */
export function isOurs(collection: string): boolean {
  return SERVICES.some(({ name }) => collection.startsWith(`${name}_`));
}

export async function collectionsIn(db: mongo.Db, prefix: string = ''): Promise<string[]> {
  const all = await db.listCollections({ type: 'collection' }, { nameOnly: true }).toArray();
  return all
    .map(({ name }) => name)
    .filter((name) => name.startsWith(prefix) && isOurs(name.slice(prefix.length)))
    .sort();
}

/** The keys that `toolgate start` would use, without making any. */
export async function keysAt(dataDir: string): Promise<Settings> {
  const keptIn = async (file: string): Promise<string | undefined> =>
    existsSync(join(dataDir, file))
      ? (await readFile(join(dataDir, file), 'utf8')).trim()
      : undefined;
  const settings = readSettings({ ...process.env, NATS_URL: 'unused', MONGODB_URL: 'unused' });
  settings.masterKey ??= await keptIn('master.key');
  settings.previousMasterKey ??= await keptIn('master.key.previous');
  return settings;
}

type Use = (db: mongo.Db, connection: Connection) => Promise<void>;

async function connectTo(url: string, use: Use): Promise<void> {
  const connection = await connectDatabase(url, 'toolgate backup').catch((error: Error) => {
    throw new UsageError(`MongoDB cannot be used: ${causeOf(error)}.`);
  });
  await use(connection.db as mongo.Db, connection).finally(() => connection.close());
}

/** Reaches the database in MONGODB_URL, or else the data directory's, which it starts if need be. */
export async function withDatabase(
  dataDir: string,
  { mayBeRunning }: { mayBeRunning: boolean },
  use: Use,
): Promise<void> {
  if (!isEmbedded()) return connectTo(process.env.MONGODB_URL as string, use);
  const lock = await lockDataDirectory(dataDir).catch((error: unknown) => {
    if (!mayBeRunning) throw error;
  });
  if (!lock) return connectTo(await runningMongoUrl(dataDir), use);
  try {
    const server = await startMongo({ dataDir, onProgress: tell });
    await connectTo(server.url, use).finally(() => server.stop());
  } finally {
    await lock.release();
  }
}

/** Shows a failure of the set-up, the disk or the database without a stack. */
export function explained(error: Error): never {
  const isExpected =
    error instanceof SetupError ||
    error instanceof StartError ||
    'code' in error ||
    error.name.startsWith('Mongo');
  throw isExpected ? new UsageError(error.message) : error;
}
