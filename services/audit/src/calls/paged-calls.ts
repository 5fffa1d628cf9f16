import { addTo } from '@toolgate/contracts/primitives';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { byId, callsIn, pageOf, periodOf, type CallKind, type CallPage } from './call-page';
import { AFTER_EVERY_ID, type CallRecord, type IdRange } from './call-record';

const PAGES_AT_A_TIME = 8;
const WITHOUT_KINDS = { kinds: 0 } as const;

/** Holds the count too, so that counting reads no page. */
const BY_FIRST = { first: 1, _id: 1, count: 1 } as const;

/** Each has an index. A search uses that of the first one that it names. */
const INDEXED = ['person', 'agent', 'tool', 'connection'] as const;
const indexOn = (field: keyof CallKind): Record<string, 1> => ({ [`kinds.${field}`]: 1, _id: 1 });

function havingKind(kind: CallKind): { filter: mongo.Filter<CallPage>; hint: mongo.Hint } {
  const field = INDEXED.find((each) => kind[each] !== undefined);
  if (field === undefined) return { filter: {}, hint: { _id: 1 } };
  return { filter: { kinds: { $elemMatch: kind } }, hint: indexOn(field) };
}

const newestFirst: typeof byId = (a, b) => byId(b, a);
const endOfPeriod = (id: string): string => periodOf(id) + AFTER_EVERY_ID;
const isIn = ({ $gte, $lt }: IdRange, id: string): boolean => id >= $gte && id < $lt;

/** The pages that may hold any id from `lowest` to `highest`. */
const reaching = (lowest: string, highest: string): mongo.Filter<CallPage> => ({
  _id: { $gte: lowest, $lt: endOfPeriod(highest) },
  first: { $gte: periodOf(lowest), $lte: highest },
});

const whollyIn = (range: IdRange): mongo.Filter<CallPage> => ({ _id: range, first: range });

export interface PageSearch {
  range: IdRange;
  kind?: CallKind;
  isWanted?: (record: CallRecord) => boolean;
  limit: number;
}

/** The calls that are stored in pages. Only `CallStore` uses it. */
export class PagedCalls {
  private constructor(private readonly pages: mongo.Collection<CallPage>) {}

  static async open(database: Database): Promise<PagedCalls> {
    const schema = new Schema<CallPage>({ _id: String, workspace: String }, { strict: false });
    for (const index of [BY_FIRST, ...INDEXED.map(indexOn)]) schema.index(index);
    return new PagedCalls(await database.bulkCollection('call_pages', schema));
  }

  async add(pages: CallPage[], session?: mongo.ClientSession): Promise<void> {
    if (pages.length > 0) await this.pages.insertMany(pages, { session });
  }

  async getMany(ids: string[], session?: mongo.ClientSession): Promise<CallRecord[]> {
    if (ids.length === 0) return [];
    const byPeriod = new Map<string, string[]>();
    for (const id of [...ids].sort()) addTo(byPeriod, periodOf(id), id);
    const $or = [...byPeriod.values()].map((each) =>
      reaching(each[0] as string, each.at(-1) as string),
    );
    const wanted = new Set(ids);
    const found: CallRecord[] = [];
    for await (const page of this.pages.find({ $or }, { projection: WITHOUT_KINDS, session })) {
      found.push(...callsIn(page).filter(({ _id }) => wanted.has(_id)));
    }
    return found;
  }

  /** Does nothing for a call that is in no page. */
  async replace(record: CallRecord, session: mongo.ClientSession): Promise<void> {
    const pages = await this.pages.find(reaching(record._id, record._id), { session }).toArray();
    for (const page of pages) {
      const calls = callsIn(page);
      const row = calls.findIndex(({ _id }) => _id === record._id);
      if (row < 0) continue;
      calls[row] = record;
      await this.pages.replaceOne({ _id: page._id }, pageOf(calls), { session });
    }
  }

  async highestId(range: IdRange): Promise<string | undefined> {
    const options = { sort: { _id: -1 }, projection: { _id: 1 } } as const;
    return (await this.pages.findOne({ _id: range }, options))?._id;
  }

  newest(search: PageSearch): Promise<CallRecord[]> {
    const { filter, hint } = havingKind(search.kind ?? {});
    const inRange = reaching(search.range.$gte, search.range.$lt);
    const pages = this.pages.find({ ...filter, ...inRange }, { sort: { _id: -1 }, hint });
    return collect(pages, search, newestFirst, (page, id) => page._id < id);
  }

  oldest(search: PageSearch): Promise<CallRecord[]> {
    const { filter, hint } = havingKind(search.kind ?? {});
    const wanted = { ...filter, ...reaching(search.range.$gte, search.range.$lt) };
    if (filter.kinds === undefined) {
      const pages = this.pages.find(wanted, { sort: { first: 1 }, hint: BY_FIRST });
      return collect(pages, search, byId, (page, id) => page.first > id);
    }
    // A kind's index skips the pages of others, but puts only their periods in order.
    const pages = this.pages.find(wanted, { sort: { _id: 1 }, hint });
    return collect(pages, search, byId, (page, id) => periodOf(page._id) > id);
  }

  async count(range: IdRange): Promise<number> {
    const stages = [{ $match: whollyIn(range) }, { $group: { _id: 0, calls: { $sum: '$count' } } }];
    const whole = await this.pages.aggregate<{ calls: number }>(stages, { hint: BY_FIRST }).next();
    return (whole?.calls ?? 0) + (await this.atEdgesOf(range)).length;
  }

  async toolsOf(agent: string, range: IdRange): Promise<string[]> {
    const { filter, hint } = havingKind({ agent });
    const own = {
      $filter: { input: '$kinds', cond: { $eq: ['$$this.agent', { $literal: agent }] } },
    };
    const stages = [
      { $match: { ...filter, ...whollyIn(range) } },
      { $project: { own } },
      { $unwind: '$own' },
      { $group: { _id: '$own.tool' } },
    ];
    const used = await this.pages.aggregate<{ _id: string }>(stages, { hint }).toArray();
    const atEdges = await this.atEdgesOf(range, { agent });
    return [...used.map(({ _id }) => _id), ...atEdges.map(({ tool }) => tool)];
  }

  /** Removes some pages whose calls all ended before an instant. Answers how many calls they held. */
  async removeSome(
    { range, endedBefore, limit }: { range: IdRange; endedBefore: number; limit: number },
    session: mongo.ClientSession,
  ): Promise<number> {
    const due = { _id: range, last_ended_at: { $lt: endedBefore } };
    const old = await this.pages.find(due, { projection: { count: 1 }, limit, session }).toArray();
    await this.pages.deleteMany({ _id: { $in: old.map(({ _id }) => _id) } }, { session });
    return old.reduce((sum, { count }) => sum + count, 0);
  }

  /** A range's calls in the pages that are only partly in it. */
  private async atEdgesOf(range: IdRange, kind?: CallKind): Promise<CallRecord[]> {
    const $or = [range.$gte, range.$lt].map((edge) => reaching(edge, edge));
    const pages = await this.pages.find({ $or }, { projection: WITHOUT_KINDS }).toArray();
    return pages
      .filter(({ first, _id }) => !isIn(range, first) || !isIn(range, _id))
      .flatMap((page) => callsIn(page, kind))
      .filter(({ _id }) => isIn(range, _id));
  }
}

/** Reads pages until one `isPast` the last id that is wanted, as all after it must then be. */
async function collect(
  pages: mongo.FindCursor<CallPage>,
  { range, kind, isWanted = () => true, limit }: PageSearch,
  inOrder: typeof byId,
  isPast: (page: CallPage, id: string) => boolean,
): Promise<CallRecord[]> {
  let found: CallRecord[] = [];
  for await (const page of pages.project<CallPage>(WITHOUT_KINDS).batchSize(PAGES_AT_A_TIME)) {
    const last = found[limit - 1];
    if (last && isPast(page, last._id)) break;
    const calls = callsIn(page, kind).filter((call) => isIn(range, call._id) && isWanted(call));
    found = [...found, ...calls].sort(inOrder).slice(0, limit);
  }
  return found;
}
