import type { CallStatus } from '@toolgate/contracts/calls';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { CallRecord } from './call-record';

/** `call_` and all but the last digit of an id's time: calls within 36 ms share it. */
const BLOCK_LENGTH = 13;

/**
 * The tags that occur among the documents whose ids share a prefix. It finds a rare tool's calls as an
 * index would, but costs a few keys a commit where an index costs a key a call.
 */
interface Block {
  _id: string;
  workspace: string;
  tags: string[];
}

type Counts = Partial<Record<CallStatus, number>>;

interface StoredCounts {
  _id: string;
  workspace: string;
  counts: Counts;
}

type Tagged = Pick<Partial<CallRecord>, 'tool' | 'connection' | 'status'>;

export function tagsOf({ tool, connection, status }: Tagged): string[] {
  const tags: string[] = [];
  if (tool !== undefined) tags.push(`tool ${tool}`);
  if (connection !== undefined) tags.push(`connection ${connection}`);
  if (status === 'succeeded') tags.push(status);
  return tags;
}

export function blockOf({ _id, workspace }: Pick<CallRecord, '_id' | 'workspace'>): string {
  return _id.slice(0, workspace.length + 1 + BLOCK_LENGTH);
}

function blocksOf(records: Iterable<CallRecord>): Map<string, [string, Set<string>]> {
  const blocks = new Map<string, [workspace: string, tags: Set<string>]>();
  let last: CallRecord | undefined;
  let lastBlock = '';
  for (const record of records) {
    const { tool, connection, status, workspace } = record;
    const id = blockOf(record);
    const isAlike = last?.tool === tool && last.connection === connection && last.status === status;
    if (isAlike && id === lastBlock) continue;
    const block = blocks.get(id) ?? [workspace, new Set<string>()];
    blocks.set(id, block);
    for (const tag of tagsOf(record)) block[1].add(tag);
    [last, lastBlock] = [record, id];
  }
  return blocks;
}

/** Summaries that are written with each commit, so that no query has to go through the calls. */
export class CallIndex {
  private constructor(
    private readonly blocks: mongo.Collection<Block>,
    private readonly totals: mongo.Collection<StoredCounts>,
  ) {}

  static async open(database: Database): Promise<CallIndex> {
    const blocks = new Schema<Block>({ _id: String, workspace: String, tags: [String] });
    const totals = new Schema<StoredCounts>({ _id: String, workspace: String, counts: Object });
    return new CallIndex(
      await database.bulkCollection('call_blocks', blocks.index({ tags: 1, _id: 1 })),
      await database.bulkCollection('call_counts', totals),
    );
  }

  async add(documents: CallRecord[], session: mongo.ClientSession): Promise<void> {
    const writes = [...blocksOf(documents)].map(([_id, [workspace, tags]]) => {
      const update = { $set: { workspace }, $addToSet: { tags: { $each: [...tags] } } };
      return { updateOne: { filter: { _id }, update, upsert: true } };
    });
    await this.blocks.bulkWrite(writes, { session });
  }

  /** Removals have a document of their own, so that they never collide with the writer. */
  async count(
    what: 'ended' | 'removed',
    records: Pick<CallRecord, 'workspace' | 'status'>[],
    session?: mongo.ClientSession,
  ): Promise<void> {
    const byWorkspace = new Map<string, Counts>();
    for (const { workspace, status } of records) {
      const counts = byWorkspace.get(workspace) ?? {};
      byWorkspace.set(workspace, counts);
      counts[status] = (counts[status] ?? 0) + 1;
    }
    const writes = [...byWorkspace].map(([workspace, counts]) => {
      const steps = Object.entries(counts).map(([status, calls]) => [`counts.${status}`, calls]);
      const update = { $set: { workspace }, $inc: Object.fromEntries(steps) };
      return { updateOne: { filter: { _id: `${workspace} ${what}` }, update, upsert: true } };
    });
    if (writes.length > 0) await this.totals.bulkWrite(writes, { session });
  }

  /** How many of the calls on record have ended, by status. */
  async endedIn(workspace: string): Promise<[CallStatus, number][]> {
    const removed = (await this.totals.findOne({ _id: `${workspace} removed` }))?.counts;
    const ended = (await this.totals.findOne({ _id: `${workspace} ended` }))?.counts ?? {};
    const entries = Object.entries(ended) as [CallStatus, number][];
    return entries.map(([status, calls]) => [status, calls - (removed?.[status] ?? 0)]);
  }

  /** The ids of the last blocks in a range that have all these tags. */
  async findBlocks(
    tags: string[],
    range: { $gte: string; $lt: string },
    limit: number,
  ): Promise<string[]> {
    const blocks = await this.blocks
      .find({ tags: { $all: tags }, _id: range }, { projection: { _id: 1 }, limit })
      .sort({ _id: -1 })
      .hint({ tags: 1, _id: 1 })
      .toArray();
    return blocks.map(({ _id }) => _id);
  }

  async removeBlocks(range: { $gte: string; $lt: string }): Promise<void> {
    await this.blocks.deleteMany({ _id: range });
  }
}
