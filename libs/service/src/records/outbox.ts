import { coalesce, type Bus, type CallItem, type Commit, type RecordChange } from '@toolgate/bus';
import type { Noted } from '@toolgate/contracts/calls';
import type { ServiceName } from '@toolgate/contracts/primitives';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import { Schema, type Model, type mongo } from 'mongoose';
import type { Database } from '../database/database';

const VERSION_FACT = 'version';

/** Keeps a row well under MongoDB's 16 MiB for a document. */
const MAX_ROW_LENGTH = 2_000_000;

interface Row {
  /** The version of its commit. */
  _id: number;
  json: string;
}

type Entry = { change: RecordChange } | { note: CallItem<Noted> };

function intoRows(entries: Entry[]): string[] {
  const texts = entries.map((entry) => JSON.stringify(entry));
  const rows = cutIntoBatches(texts, MAX_ROW_LENGTH, ({ length }) => length);
  return rows.map((row) => `[${row.join(',')}]`);
}

/** Publishes what a transaction changed, in order and at least once, even after a crash. */
export class Outbox {
  private constructor(
    private readonly rows: Model<Row>,
    private readonly database: Database,
    /** Absent while Toolgate is stopped, when rows wait for its start. */
    private readonly bus: Bus | undefined,
    private readonly owner: ServiceName,
  ) {}

  static async open(database: Database, bus: Bus | undefined, owner: ServiceName): Promise<Outbox> {
    const rows = await database.collection(
      'outbox',
      new Schema<Row>({ _id: Number, json: String }),
    );
    await database.settle(VERSION_FACT, 0);
    return new Outbox(rows, database, bus, owner);
  }

  async version(session: mongo.ClientSession): Promise<number> {
    const fact = await this.database.facts.findOne({ _id: VERSION_FACT }, { session });
    return fact?.value as number;
  }

  /** Every transaction writes the one version, so none can act on what another has outdated. */
  async add(
    changes: RecordChange[],
    notes: CallItem<Noted>[],
    session: mongo.ClientSession,
  ): Promise<void> {
    const rows = intoRows([
      ...changes.map((change) => ({ change })),
      ...notes.map((note) => ({ note })),
    ]);
    if (rows.length === 0) rows.push('[]');
    const before = await this.database.facts.findOneAndUpdate(
      { _id: VERSION_FACT },
      { $inc: { value: rows.length } },
      { session },
    );
    const first = (before?.value as number) + 1;
    const documents = rows.map((json, index) => ({ _id: first + index, json }));
    await this.rows.insertMany(documents, { session, lean: true });
  }

  readonly runOnce = coalesce(async (): Promise<void> => {
    const { bus } = this;
    if (bus === undefined) return;
    for await (const row of this.rows.find().sort({ _id: 1 }).lean().cursor({ batchSize: 8 })) {
      const entries = JSON.parse(row.json) as Entry[];
      const changes = entries.flatMap((entry) => ('change' in entry ? [entry.change] : []));
      const notes = entries.flatMap((entry) => ('note' in entry ? [entry.note] : []));
      const commit: Commit = { owner: this.owner, version: row._id, changes };
      await bus.publishCommit(commit);
      await Promise.all(notes.map((note) => bus.calls.publish(note)));
      await this.rows.deleteOne({ _id: row._id });
    }
  });
}
