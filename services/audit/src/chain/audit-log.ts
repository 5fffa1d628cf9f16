import type { AuditEntry } from '@toolgate/contracts/audit';
import { toPage, type Page } from '@toolgate/contracts/operation';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { giveWay } from '../give-way';
import {
  actionNames,
  entriesOf,
  extend,
  genesisOf,
  type Entry,
  type Head,
  type Segment,
} from './chain';

const ENTRIES_AT_A_TIME = 256;
const FIRST_BATCH = 8;
const MAX_BATCH = 200;
const BATCH_LENGTH = 512 * 1024;

interface StoredHead extends Head {
  _id: string;
  workspace: string;
}

/** Each workspace's hash chain. */
export class AuditLog {
  private constructor(
    private readonly segments: mongo.Collection<Segment>,
    private readonly heads: mongo.Collection<StoredHead>,
  ) {}

  static async open(database: Database): Promise<AuditLog> {
    const segments = new Schema<Segment>({
      workspace: String,
      first: Number,
      actions: [String],
      lines: String,
    })
      .index({ workspace: 1, first: 1 }, { unique: true })
      .index({ workspace: 1, actions: 1, first: 1 });
    const heads = new Schema<StoredHead>({
      _id: String,
      workspace: String,
      sequence: Number,
      hash: String,
    });
    return new AuditLog(
      await database.bulkCollection('log', segments),
      await database.bulkCollection('log_heads', heads),
    );
  }

  async append(entries: Map<string, Entry[]>, session: mongo.ClientSession): Promise<void> {
    if (entries.size === 0) return;
    const stored = await this.heads
      .find({ _id: { $in: [...entries.keys()] } }, { session })
      .toArray();
    const heads = new Map(stored.map((head) => [head._id, head]));
    const extended: { workspace: string; head: Head; segments: Segment[] }[] = [];
    for (const [workspace, added] of entries) {
      let head: Head = heads.get(workspace) ?? genesisOf(workspace);
      const segments: Segment[] = [];
      for (const some of cutIntoBatches(added, ENTRIES_AT_A_TIME)) {
        await giveWay();
        const next = extend(workspace, head, some);
        head = next.head;
        segments.push(...next.segments);
      }
      extended.push({ workspace, head, segments });
    }
    await this.segments.insertMany(
      extended.flatMap(({ segments }) => segments),
      { session },
    );
    await this.heads.bulkWrite(
      extended.map(({ workspace, head }) => ({
        replaceOne: {
          filter: { _id: workspace },
          replacement: { workspace, ...head },
          upsert: true,
        },
      })),
      { session },
    );
  }

  async list(
    workspace: string,
    { action, limit, cursor }: { action?: string; limit: number; cursor?: string },
  ): Promise<Page<AuditEntry>> {
    const before = Number(cursor ?? Number.MAX_SAFE_INTEGER);
    const filter = { workspace, first: { $lt: before }, actions: action };
    const found: AuditEntry[] = [];
    for await (const segment of this.segments.find(filter, {
      sort: { first: -1 },
      batchSize: 16,
    })) {
      for (const entry of entriesOf(segment, action).reverse()) {
        const isWanted = action === undefined || actionNames(entry.action).includes(action);
        if (entry.sequence < before && isWanted) {
          found.push({ ...entry, at: new Date(entry.at).toISOString() });
        }
      }
      if (found.length > limit) break;
    }
    return toPage(found, limit, ({ sequence }) => String(sequence));
  }

  async headOf(workspace: string): Promise<Head> {
    return (await this.heads.findOne({ _id: workspace })) ?? genesisOf(workspace);
  }

  everyHead(): AsyncIterable<StoredHead> {
    return this.heads.find();
  }

  async lastSegmentStart(workspace: string): Promise<number> {
    const options = { sort: { first: -1 }, projection: { first: 1 } } as const;
    return (await this.segments.findOne({ workspace }, options))?.first ?? 0;
  }

  /** Those that start within a range. A segment holds one entry or hundreds, so batches adapt. */
  async *segmentsOf(workspace: string, from: number, through: number): AsyncIterable<Segment> {
    for (let next = from, limit = FIRST_BATCH; ;) {
      const filter = { workspace, first: { $gte: next, $lte: through } };
      const batch = await this.segments.find(filter, { sort: { first: 1 }, limit }).toArray();
      yield* batch;
      if (batch.length < limit) return;
      next = (batch.at(-1) as Segment).first + 1;
      const length = batch.reduce((sum, { lines }) => sum + lines.length, 1);
      limit = Math.min(Math.ceil((limit * BATCH_LENGTH) / length), MAX_BATCH);
    }
  }
}
