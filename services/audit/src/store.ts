import { Schema, type Database, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { BodyStore } from './calls/body-store';
import { CallStore } from './calls/call-store';
import { DailyCalls } from './calls/daily-calls';
import { AuditLog } from './chain/audit-log';

const NOTE_KEPT_SECONDS = 30 * 24 * 3600;

/** An entry other than a call that is in the chain, so that it is not added again. */
interface SeenNote {
  _id: string;
  workspace: string;
  at: Date;
}

export interface Store {
  calls: CallStore;
  notes: mongo.Collection<SeenNote>;
  bodies: BodyStore;
  daily: DailyCalls;
  log: AuditLog;
}

/** What the operations that read the activity log or the audit log work with. */
export interface ReaderContext extends ServiceContext {
  store: Store;
  /** Resolves once all that is on the call stream now is stored, so that no read is out of date. */
  caughtUp(): Promise<unknown>;
  /** As `serve`, with `caughtUp` awaited before each request is handled. */
  serveCaughtUp: ServiceContext['serve'];
}

export async function openStore(database: Database): Promise<Store> {
  const noteSchema = new Schema<SeenNote>({
    _id: String,
    workspace: { type: String, index: true },
    at: { type: Date, expires: NOTE_KEPT_SECONDS },
  });
  const [calls, notes, bodies, daily, log] = await Promise.all([
    CallStore.open(database),
    database.bulkCollection('seen_notes', noteSchema),
    BodyStore.open(database),
    DailyCalls.open(database),
    AuditLog.open(database),
  ]);
  return { calls, notes, bodies, daily, log };
}
