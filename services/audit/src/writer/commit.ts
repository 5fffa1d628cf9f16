import type { Bodies, CallItem } from '@toolgate/bus';
import { hasEnded, type CallEvent } from '@toolgate/contracts/calls';
import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import type { ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { BodyPages } from '../calls/body-pages';
import { callRecordId, type CallRecord } from '../calls/call-record';
import type { Store } from '../store';
import { Batch } from './batch';
import { countCalls } from './call-metrics';
import type { Partition, Position } from './partition';

/** Carries the ids of the records that changed after a reader may have seen them open. */
export const ADVANCED_TOPIC = 'calls-advanced';
const MAX_IDS_PER_HINT = 2000;

/** Large bodies are copied several times on their way to MongoDB, so only this many go at once. */
const BODIES_AT_ONCE = 64;

export interface Step {
  partition: Partition;
  from: Position;
  to: Position;
  /** Set when these messages may have been recorded before, under another position. */
  mayRepeat: boolean;
}

const workspaceOf = (event: CallEvent): string =>
  event.type === 'noted' ? event.workspace : event.call.workspace;

const beginsCall = (event: CallEvent): boolean =>
  event.type === 'requested' ? !event.call.approved : event.type === 'decided' && !!event.is_first;

async function load(
  store: Store,
  items: CallItem[],
  { from, mayRepeat }: Step,
): Promise<{ stored: CallRecord[]; batch: Batch }> {
  const recordIds = new Set<string>();
  const noteIds: string[] = [];
  // A gateway requests each call once, so a call that begins here cannot be on record yet.
  const begun = new Set<string>();
  for (const { event } of items) {
    if (event.type === 'noted') noteIds.push(event.id);
    else if (beginsCall(event) && !mayRepeat) begun.add(event.call.id);
    else if (!begun.has(event.call.id))
      recordIds.add(callRecordId(event.call.workspace, event.call.id));
    if (event.type === 'joined') recordIds.add(callRecordId(event.call.workspace, event.into));
  }
  const [stored, notes] = await Promise.all([
    recordIds.size > 0 ? store.calls.find({ _id: { $in: [...recordIds] } }).toArray() : [],
    noteIds.length > 0 ? store.notes.find({ _id: { $in: noteIds } }).toArray() : [],
  ]);
  const records = new Map(stored.map((record) => [record._id, record]));
  const seenNotes = new Set(notes.map(({ _id }) => _id));
  return { stored, batch: new Batch(records, seenNotes, new BodyPages(from.pagePrefix)) };
}

/** Arguments are kept from the verdict, so those of a request are never fetched. */
const needsFetching = ({ event, body }: CallItem): boolean =>
  typeof body === 'object' && event.type !== 'requested';

async function takeAll(
  batch: Batch,
  items: CallItem[],
  bodies: Bodies,
  store: Store,
): Promise<void> {
  const unfetched = items.filter(needsFetching);
  let fetched: (string | undefined)[] = [];
  for (const item of items) {
    if (needsFetching(item) && fetched.length === 0) {
      await store.bodies.write(batch.bodies, Date.now());
      const next = unfetched.splice(0, BODIES_AT_ONCE);
      fetched = await Promise.all(next.map(({ body }) => bodies.readIfKept(body)));
    }
    batch.take(item.event, needsFetching(item) ? fetched.shift() : textOf(item.body));
  }
}

async function saveCalls(
  store: Store,
  batch: Batch,
  updated: CallRecord[],
  session: mongo.ClientSession,
): Promise<void> {
  const known = new Set(updated);
  const added = [...batch.changed].filter((record) => !known.has(record));
  if (added.length > 0) await store.calls.insertMany(added, { session });
  if (updated.length === 0) return;
  await store.calls.bulkWrite(
    updated.map((record) => ({ replaceOne: { filter: { _id: record._id }, replacement: record } })),
    { session },
  );
}

/**
 * Records calls, chain entries and the stream's position as one, unless another writer was first.
 * It empties `all`.
 */
export async function commit(
  { bus, database, metrics, models }: ServiceContext,
  store: Store,
  all: CallItem[],
  step: Step,
): Promise<void> {
  const erased = models.list(ERASURES, DEPLOYMENT);
  const isOurs = (workspace: string): boolean =>
    step.partition.holds(workspace) && !erased.has(workspace);
  const items = all.filter(({ event }) => isOurs(workspaceOf(event)));
  const { stored, batch } = await load(store, items, step);
  const counted = new Set(stored.filter(({ status }) => hasEnded(status)));
  await takeAll(batch, items, bus.bodies, store);
  // Freed now, or the garbage collector would copy the events over and over during the transaction.
  all.length = 0;
  items.length = 0;

  const updated = stored.filter((record) => batch.changed.has(record));
  const at = new Date();
  await store.bodies.write(batch.bodies, at.getTime());
  await database.transaction(async (session) => {
    await step.partition.move(step.from, step.to, session);
    await saveCalls(store, batch, updated, session);
    await store.index.add(batch.changed, counted, session);
    await store.daily.add(batch.tally, session);
    await store.log.append(batch.entries, session);
    if (batch.newNotes.length === 0) return;
    await store.notes.insertMany(
      batch.newNotes.map((note) => ({ ...note, at })),
      { session },
    );
  });

  countCalls(metrics, batch.totals);

  const advanced = updated.map(({ _id }) => _id);
  for (const ids of cutIntoBatches(advanced, MAX_IDS_PER_HINT)) bus.broadcast(ADVANCED_TOPIC, ids);
}

function textOf(body: CallItem['body']): string | undefined {
  return typeof body === 'string' ? body : undefined;
}
