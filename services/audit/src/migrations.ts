import { SECOND_MS } from '@toolgate/contracts';
import type { Migration } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { locate, type Chunk } from './calls/body-pages';
import { BodyStore } from './calls/body-store';
import type { CallRecord } from './calls/call-record';

const CALLS_PER_STEP = 20_000;
const RESULTS_PER_STEP = 20;

/** Format 1 does not say which reads became MCP tasks, as any could that took a second. */
const MAYBE_UNCOLLECTED: mongo.Filter<CallRecord> = {
  permission: 'read',
  result: { $exists: true },
  $or: [
    { decision: 'wait' },
    { door: 'workflow' },
    { $expr: { $gte: [{ $subtract: ['$ended_at', '$received_at'] }, SECOND_MS] } },
  ],
};

/** Format 1 kept every read's result for an hour, whether or not its caller had been there. */
const keepUncollectedResults: Migration = async ({ collection, session, cursor = '' }) => {
  const chunks = collection<Chunk>('bodies');
  const calls = collection<CallRecord>('calls');
  const inOrder = { sort: { _id: 1 }, session } as const;
  const ahead = { _id: { $gt: cursor } };
  const last = await calls.findOne(ahead, { ...inOrder, skip: CALLS_PER_STEP, projection: { _id: 1 } });
  const inStep = { _id: { $gt: cursor, ...(last && { $lte: last._id }) } };
  const uncollected = await calls.find({ ...inStep, ...MAYBE_UNCOLLECTED }, inOrder).toArray();

  const chunkOf = ({ result = '' }: CallRecord): string => locate(result).ids[0] as string;
  const brief = { _id: { $in: uncollected.map(chunkOf) }, expires_at: { $exists: true } };
  const stillThere = new Set(await chunks.distinct('_id', brief, { session }));
  const due = uncollected.filter((record) => stillThere.has(chunkOf(record)));

  const bodies = new BodyStore(chunks);
  const moving = due.slice(0, RESULTS_PER_STEP);
  for (const { _id, workspace, result: place = '', ended_at: keptAt = 0 } of moving) {
    const result = await bodies.keepLonger({ workspace, place, keptAt }, session);
    if (result) await calls.updateOne({ _id }, { $set: { result } }, { session });
  }
  if (due.length > moving.length) return moving.at(-1)?._id;
  return last?._id;
};

export const migrations = [keepUncollectedResults];
