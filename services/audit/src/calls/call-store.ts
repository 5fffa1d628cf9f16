import type { CallStatus } from '@toolgate/contracts/calls';
import type { Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { giveWay } from '../give-way';
import { boundsOf } from '../time-range';
import { blockOf, CallIndex } from './call-index';
import { byId, pageOf, sortIntoPages, type CallPage } from './call-page';
import {
  BY_AGENT,
  callRecordSchema,
  firstIdAt,
  idRange,
  type CallRecord,
  type IdRange,
} from './call-record';
import { countCallsIn, findDocuments, rangeOf, type CallQuery } from './find-documents';
import { PagedCalls } from './paged-calls';

const REMOVED_AT_A_TIME = { documents: 1000, pages: 100 };

/** New calls in the forms that they are stored in. */
export interface NewCalls {
  pages: CallPage[];
  documents: CallRecord[];
}

export async function layOut(records: CallRecord[]): Promise<NewCalls> {
  const { paged, single } = sortIntoPages(records);
  const pages: CallPage[] = [];
  for (const calls of paged) {
    await giveWay();
    pages.push(pageOf(calls));
  }
  return { pages, documents: single };
}

/**
 * The calls on record. Each is a row of a page or a document of its own, and stays in the form that
 * it was first stored in. A call that is open, waited, or did not succeed is always a document, so
 * a query about only those may use `documents`.
 */
export class CallStore {
  private constructor(
    private readonly database: Database,
    readonly documents: mongo.Collection<CallRecord>,
    private readonly paged: PagedCalls,
    private readonly index: CallIndex,
  ) {}

  static async open(database: Database): Promise<CallStore> {
    const parts = await Promise.all([
      database.bulkCollection('calls', callRecordSchema()),
      PagedCalls.open(database),
      CallIndex.open(database),
    ]);
    return new CallStore(database, ...parts);
  }

  async add({ pages, documents }: NewCalls, session: mongo.ClientSession): Promise<void> {
    await this.paged.add(pages, session);
    if (documents.length === 0) return;
    await this.documents.insertMany(documents, { session });
    await this.index.add(documents, session);
  }

  async replace(records: CallRecord[], session: mongo.ClientSession): Promise<void> {
    if (records.length === 0) return;
    const writes = records.map((replacement) => ({
      replaceOne: { filter: { _id: replacement._id }, replacement },
    }));
    const { matchedCount } = await this.documents.bulkWrite(writes, { session });
    if (matchedCount > 0) await this.index.add(records, session);
    if (matchedCount === records.length) return;
    for (const record of records) await this.paged.replace(record, session);
  }

  /** Adds calls that have just ended to the summary. */
  countEnded(records: CallRecord[], session: mongo.ClientSession): Promise<void> {
    return this.index.count('ended', records, session);
  }

  async get(id: string, session?: mongo.ClientSession): Promise<CallRecord | undefined> {
    return (await this.getMany([id], session))[0];
  }

  /** By record id, in no order. */
  async getMany(ids: string[], session?: mongo.ClientSession): Promise<CallRecord[]> {
    if (ids.length === 0) return [];
    const documents = await this.documents.find({ _id: { $in: ids } }, { session }).toArray();
    const found = new Set(documents.map(({ _id }) => _id));
    const missing = ids.filter((id) => !found.has(id));
    return [...documents, ...(await this.paged.getMany(missing, session))];
  }

  /** No call of the workspace with a higher record id is on record. */
  async highestId(workspace: string): Promise<string> {
    const range = idRange(workspace);
    const [document, inPages = ''] = await Promise.all([
      this.documents.findOne({ _id: range }, { sort: { _id: -1 }, projection: { _id: 1 } }),
      this.paged.highestId(range),
    ]);
    return document && document._id > inPages ? document._id : inPages;
  }

  /** Newest first. */
  async list(workspace: string, query: CallQuery): Promise<CallRecord[]> {
    const { agent, person, connection, tool, status = 'succeeded', limit } = query;
    const documents = await findDocuments(this.documents, this.index, workspace, query);
    if (status !== 'succeeded') return documents;
    const { since, until } = boundsOf(query);
    const { $gte, $lt } = rangeOf(workspace, query);
    const paged = await this.paged.newest({
      range: { $gte: documents[limit - 1]?._id ?? $gte, $lt },
      kind: { agent, person, connection, tool },
      isWanted: ({ received_at }) => received_at >= since && received_at < until,
      limit,
    });
    return [...documents, ...paged].sort(byId).reverse().slice(0, limit);
  }

  /** Oldest first, with the retries that joined another call. */
  async oldest(range: IdRange, limit: number, agent?: string): Promise<CallRecord[]> {
    const hint = agent === undefined ? { _id: 1 } : BY_AGENT;
    const found = await Promise.all([
      this.documents.find({ _id: range, agent }, { sort: { _id: 1 }, limit, hint }).toArray(),
      this.paged.oldest({ range, kind: { agent }, limit }),
    ]);
    return found.flat().sort(byId).slice(0, limit);
  }

  /** With the retries that joined another call. */
  async count(range: IdRange): Promise<number> {
    const documents = await this.documents.countDocuments({ _id: range }, { hint: { _id: 1 } });
    return documents + (await this.paged.count(range));
  }

  async countByStatus(workspace: string): Promise<[CallStatus, number][]> {
    const counts = await this.index.endedIn(workspace);
    for (const status of ['running', 'awaiting_approval'] as const) {
      counts.push([status, await countCallsIn(this.documents, workspace, status)]);
    }
    return counts;
  }

  /** Those that the agent called and was not refused. */
  async toolsOf(agent: string, range: IdRange): Promise<string[]> {
    const stages = [
      { $match: { _id: range, agent, decision: { $ne: 'refuse' } } },
      { $group: { _id: '$tool' } },
    ];
    const [used, inPages] = await Promise.all([
      this.documents.aggregate<{ _id: string }>(stages, { hint: BY_AGENT }).toArray(),
      this.paged.toolsOf(agent, range),
    ]);
    return [...new Set([...used.map(({ _id }) => _id), ...inPages])];
  }

  /** An open call stays, however old. A page goes when the last of its calls is due. */
  async removeEndedBefore(workspace: string, instant: number): Promise<void> {
    const range = idRange(workspace, '', firstIdAt(instant));
    for (let removed = Infinity; removed > 0;) {
      removed = await this.database.transaction((session) =>
        this.removeSome({ workspace, range, endedBefore: instant }, session),
      );
    }
    const oldest = await this.documents.findOne({ _id: range }, { sort: { _id: 1 } });
    const $lt = blockOf(oldest ?? { _id: range.$lt, workspace });
    await this.index.removeBlocks({ ...range, $lt });
  }

  private async removeSome(
    { workspace, range, endedBefore }: { workspace: string; range: IdRange; endedBefore: number },
    session: mongo.ClientSession,
  ): Promise<number> {
    const $or = [{ ended_at: { $lt: endedBefore } }, { joined: { $exists: true } }];
    const options = { limit: REMOVED_AT_A_TIME.documents, hint: { _id: 1 }, session };
    const old = await this.documents.find({ _id: range, $or }, options).toArray();
    await this.documents.deleteMany({ _id: { $in: old.map(({ _id }) => _id) } }, { session });

    const limit = REMOVED_AT_A_TIME.pages;
    const inPages = await this.paged.removeSome({ range, endedBefore, limit }, session);
    const counted = [
      ...old.filter(({ joined }) => joined === undefined),
      ...Array.from({ length: inPages }, () => ({ workspace, status: 'succeeded' as const })),
    ];
    await this.index.count('removed', counted, session);
    return old.length + inPages;
  }
}
