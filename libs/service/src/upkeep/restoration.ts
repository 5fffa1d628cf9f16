import type { CallCopies } from '@toolgate/contracts/audit';
import type { Connection } from 'mongoose';
import { Database } from '../database/database';
import { RecordStore } from '../records/record-store';
import type { Service } from '../service';

/** One service's data, opened while Toolgate is stopped. */
export interface StoredData {
  database: Database;
  records: RecordStore;
}

/** What a service is given to keep a restore from undoing a revocation or an erasure. */
export interface Restoration {
  restored: StoredData;
  /** The data that the backup replaces, if it is this deployment's. What it says was removed, was. */
  replaced?: StoredData;
  /** The same, if it also goes on from the backup. Only then is what it lacks known to have ended. */
  newer?: StoredData;
  /** Nothing tells what was revoked since the backup, so every way in is to end. */
  endsKeys: boolean;
  /** Has every service erase its copies of a call. */
  eraseCopies(copies: CallCopies): Promise<void>;
  /** Tells the operator. `what` is a plural, such as `agents`. */
  reportEnded(what: string, which: { workspace: string; id: string }): void;
}

export interface CarryOver {
  /** The collections of the replaced data that it reads, beside the records. */
  reads?: string[];
  /** Run once on a freshly loaded backup, which is loaded again if this is cut short. */
  run(restoration: Restoration): Promise<void>;
}

/** Changes wait in the outbox until the service starts. `prefix` comes before each collection's name. */
export async function openStoredData(
  { name, owns }: Service,
  connection: Connection,
  prefix: string = '',
): Promise<StoredData> {
  const database = new Database(connection, prefix + name);
  return { database, records: await RecordStore.open(database, undefined, name, owns) };
}
