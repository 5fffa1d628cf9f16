import type { Bus, Commit, RecordChange } from '@toolgate/bus';
import {
  SYSTEM,
  type Actor,
  type RecordKind,
  type ServiceName,
} from '@toolgate/contracts/primitives';
import { Schema, type Model, type mongo } from 'mongoose';
import type { Database } from '../database/database';
import { Change, type Placed, type StoredRecords } from './change';
import { Outbox } from './outbox';
import { pendingCheckOf } from './versions';

/** The value is JSON text, since MongoDB does not take every key that users and tools write. */
export interface StoredRecord {
  _id: string;
  json: string;
}

const SEPARATOR = '/';

function storedId(kind: string, workspace: string, id: string): string {
  return [kind, workspace, id].join(SEPARATOR);
}

function startingWith(prefix: string): { $gte: string; $lt: string } {
  return { $gte: prefix, $lt: `${prefix}\u{10FFFF}` };
}

/** A migration, which has no `RecordStore`, writes a record with this. */
export function toBulkWrite({
  kind,
  workspace,
  id,
  value,
}: RecordChange): mongo.AnyBulkWriteOperation<StoredRecord> {
  const filter = { _id: storedId(kind, workspace, id) };
  if (value === undefined) return { deleteOne: { filter } };
  return { replaceOne: { filter, replacement: { json: JSON.stringify(value) }, upsert: true } };
}

/** A service's settings. Each change is stored, audited and published to read models as one. */
export class RecordStore implements StoredRecords {
  private changing: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly records: Model<StoredRecord>,
    readonly outbox: Outbox,
    private readonly database: Database,
    private readonly owner: ServiceName,
    private readonly kinds: RecordKind<unknown>[],
  ) {}

  static async open(
    database: Database,
    bus: Bus | undefined,
    owner: ServiceName,
    kinds: RecordKind<unknown>[],
  ): Promise<RecordStore> {
    const schema = new Schema<StoredRecord>({ _id: String, json: String });
    const records = await database.collection('records', schema);
    return new RecordStore(
      records,
      await Outbox.open(database, bus, owner),
      database,
      owner,
      kinds,
    );
  }

  async get<Value>(
    kind: RecordKind<Value>,
    workspace: string,
    id: string,
    session?: mongo.ClientSession,
  ): Promise<Value | undefined> {
    const _id = storedId(kind.name, workspace, id);
    const record = await this.records.findById(_id, null, { session }).lean();
    return record ? kind.schema.parse(JSON.parse(record.json)) : undefined;
  }

  async list<Value>(
    kind: RecordKind<Value>,
    workspace: string,
    prefix: string = '',
    session?: mongo.ClientSession,
  ): Promise<Map<string, Value>> {
    const records = await this.scan(kind, storedId(kind.name, workspace, prefix), session);
    return new Map(records.map(({ id, value }) => [id, value as Value]));
  }

  async listEverywhere<Value>(
    kind: RecordKind<Value>,
    session?: mongo.ClientSession,
  ): Promise<Placed<Value>[]> {
    return (await this.scan(kind, kind.name + SEPARATOR, session)) as Placed<Value>[];
  }

  /**
   * Runs `work` in a transaction, and resolves once what it changed is on the bus. `work` may be
   * run more than once, so it must have no effects outside `session`. The preconditions of
   * the request that `actor` came with are checked in the same transaction.
   */
  async change<Result>(
    actor: Actor,
    work: (change: Change, session: mongo.ClientSession) => Promise<Result>,
  ): Promise<Result> {
    const check = pendingCheckOf(actor);
    // One at a time in this process, since they would only make each other start over.
    const committed = this.changing.then(() =>
      this.database.transaction(async (session) => {
        const change = new Change(this.readerIn(session), actor);
        const run = (): Promise<Result> => work(change, session);
        const result = await (check ? check.around(run, change, session) : run());
        await this.save(change, session);
        return result;
      }),
    );
    this.changing = committed.catch(() => undefined);
    const result = await committed;
    if (check) check.isCommitted = true;
    await this.outbox.runOnce();
    return result;
  }

  snapshot(kindNames: string[]): Promise<Commit> {
    const kinds = this.kinds.filter((kind) => kindNames.includes(kind.name) && !kind.private);
    return this.database.transaction(async (session) => {
      const version = await this.outbox.version(session);
      let changes: RecordChange[] = [];
      for (const kind of kinds) {
        changes = changes.concat(await this.scan(kind, kind.name + SEPARATOR, session));
      }
      return { owner: this.owner, version, changes };
    });
  }

  async erase(workspace: string): Promise<void> {
    await this.change(SYSTEM, async (change) => {
      for (const kind of this.kinds) {
        for (const id of (await change.list(kind, workspace)).keys()) {
          await change.set(kind, { workspace, id }, undefined, false);
        }
      }
    });
  }

  private async scan(
    kind: RecordKind<unknown>,
    prefix: string,
    session?: mongo.ClientSession,
  ): Promise<RecordChange[]> {
    const records = await this.records
      .find({ _id: startingWith(prefix) }, null, { session })
      .lean();
    return records.map(({ _id, json }) => {
      const [, workspace = '', ...id] = _id.split(SEPARATOR);
      const value = kind.schema.parse(JSON.parse(json));
      return { kind: kind.name, workspace, id: id.join(SEPARATOR), value };
    });
  }

  private readerIn(session: mongo.ClientSession): StoredRecords {
    return {
      get: (kind, workspace, id) => this.get(kind, workspace, id, session),
      list: (kind, workspace, prefix) => this.list(kind, workspace, prefix, session),
      listEverywhere: (kind) => this.listEverywhere(kind, session),
    };
  }

  private async save(change: Change, session: mongo.ClientSession): Promise<void> {
    if (change.isEmpty) return;
    const all = [...change.writes.values()];
    await this.outbox.add(change.sharedWrites(), change.notes, session);
    if (all.length === 0) return;
    const collection = this.records.collection as unknown as mongo.Collection<StoredRecord>;
    await collection.bulkWrite(all.map(toBulkWrite), { session, ordered: false });
  }
}
