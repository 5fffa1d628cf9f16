import { SECOND_MS } from '@toolgate/contracts/primitives';
import { renameFields, toBulkWrite, type Migration, type StoredRecord } from '@toolgate/service';
import { mongo } from 'mongoose';
import { locate, type Chunk } from './calls/body-pages';
import { BodyStore } from './calls/body-store';
import { callRecordId, type CallRecord } from './calls/call-record';
import { entriesOf, type Segment } from './chain/chain';
import { copiesOf, ERASED_CALLS, placeOf, UNFINISHED_ERASURES } from './erasure/erased-calls';

const CALLS_PER_STEP = 20_000;
const RESULTS_PER_STEP = 20;
const SEGMENTS_PER_STEP = 2000;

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
  const last = await calls.findOne(ahead, {
    ...inOrder,
    skip: CALLS_PER_STEP,
    projection: { _id: 1 },
  });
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

/**
 * Format 2 knew of an erasure only by its entry, and left the approver's reason, a run's input and
 * a paid call's note. Each is now listed as unfinished, and the running service finishes it.
 */
const listErasedCalls: Migration = async ({ collection, session, cursor }) => {
  const after = cursor === undefined ? {} : { _id: { $gt: new mongo.ObjectId(cursor) } };
  const inOrder = { sort: { _id: 1 }, limit: SEGMENTS_PER_STEP, session } as const;
  const log = collection<Segment>('log');
  const page = await log.find(after, { ...inOrder, projection: { actions: 1 } }).toArray();

  for (const { _id } of page.filter(({ actions }) => actions.includes('call.erased'))) {
    const segment = (await log.findOne({ _id }, { session })) as Segment;
    const ids = entriesOf(segment, 'call.erased').map(({ target }) =>
      callRecordId(segment.workspace, target),
    );
    const erased = collection<CallRecord>('calls').find({ _id: { $in: ids } }, { session });
    for (const copies of (await erased.toArray()).map(copiesOf)) {
      for (const kind of [ERASED_CALLS, UNFINISHED_ERASURES]) {
        const write = toBulkWrite({ kind: kind.name, ...placeOf(copies), value: copies });
        await collection<StoredRecord>('records').bulkWrite([write], { session });
      }
    }
  }
  return page.length === SEGMENTS_PER_STEP ? page.at(-1)?._id.toHexString() : undefined;
};

/** The calls of format 4 stay documents. Its readers would miss those in pages, and must not start. */
const allowPages: Migration = async () => undefined;

export const MIGRATIONS = [
  keepUncollectedResults,
  listErasedCalls,
  renameFields('calls', { custody: 'key_origin' }),
  allowPages,
];
