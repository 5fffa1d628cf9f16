import type { Connection } from 'mongoose';
import { Database } from '../database/database';
import { collectionsOf } from '../needs';
import { RecordStore } from '../records/record-store';
import type { Service } from '../service';
import type { StoredData } from './hooks';

/** Changes wait in the outbox until the service starts. `prefix` comes before each collection's name. */
export async function openStoredData(
  { name, owns, needs }: Service,
  connection: Connection,
  prefix: string = '',
): Promise<StoredData> {
  const database = new Database(connection, prefix + name, collectionsOf(needs));
  return { database, records: await RecordStore.open(database, undefined, name, owns) };
}
