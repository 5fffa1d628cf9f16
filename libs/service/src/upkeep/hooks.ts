// What a service supplies to take part in upgrades and restores.
import type { CallCopies } from '@toolgate/contracts/audit';
import type { mongo } from 'mongoose';
import type { Database } from '../database/database';
import type { RecordStore } from '../records/record-store';

export interface MigrationStep {
  /** One of the service's own collections, by its name without the service's. */
  collection<Document extends mongo.Document>(name: string): mongo.Collection<Document>;
  session: mongo.ClientSession;
  /** What the step before answered. The first has none. */
  cursor?: string;
}

/**
 * Takes a service's data from one format to the next, some hundreds of documents at a time. It
 * answers with where to go on, or with nothing when it is done.
 */
export type Migration = (step: MigrationStep) => Promise<string | undefined>;

export interface Restore {
  id: string;
  /** When the backup was taken, in milliseconds since the epoch. */
  taken_at: number;
  is_complete: boolean;
}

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

export interface RestorePruner {
  /** The collections of the replaced data that it reads, beside the records. */
  reads?: string[];
  /** Run once on a freshly loaded backup, which is loaded again if this is cut short. */
  run(restoration: Restoration): Promise<void>;
}
