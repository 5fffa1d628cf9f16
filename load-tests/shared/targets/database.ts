import { mkdir } from 'node:fs/promises';
import { newSecret, startMongo } from '@toolgate/servers';
import mongoose from 'mongoose';
import { onCleanUp } from '../run-and-clean-up';

export type Database = mongoose.mongo.Db;
export type Settings = Record<string, string> &
  Record<'MONGODB_URL' | 'TOOLGATE_MASTER_KEY', string>;

/** Starts a MongoDB that the benchmark can reach too, and gives Toolgate's settings for it. */
export async function startDatabase(dataDir: string): Promise<Settings> {
  await mkdir(dataDir, { recursive: true });
  const { url, stop } = await startMongo({ dataDir, onProgress: console.error });
  onCleanUp(stop);
  return { MONGODB_URL: url, TOOLGATE_MASTER_KEY: newSecret() };
}

export function openDatabase({ MONGODB_URL }: Settings): Database {
  const client = new mongoose.mongo.MongoClient(MONGODB_URL);
  onCleanUp(() => client.close());
  return client.db('toolgate');
}
