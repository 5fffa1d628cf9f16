import type { Bodies, CallItem, JsonText } from '@toolgate/bus';
import type { CallEvent } from '@toolgate/contracts/calls';
import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import type { ServiceContext } from '@toolgate/service';
import { BodyPages } from '../calls/body-pages';
import { callRecordId, type CallRecord } from '../calls/call-record';
import { layOut } from '../calls/call-store';
import type { Store } from '../store';
import { Batch } from './batch';
import { countCalls } from './call-metrics';
import type { HeldCalls, Origin } from './held-calls';
import type { Partition, Position } from './partition';

/** Carries the ids of the records that changed after a reader may have seen them open. */
export const ADVANCED_TOPIC = 'calls-advanced';
const MAX_IDS_PER_HINT = 2000;

/** Large bodies are copied several times on their way to MongoDB, so only this much goes at once. */
const BODY_BYTES_AT_ONCE = 6 * 1024 * 1024;

/** What a writer knows between commits. It is true only while each of them succeeds. */
export interface WriterState {
  held: HeldCalls;
  /** By workspace. Ids rise with time, so this spares looking for nearly every new call. */
  highestIds: Map<string, string>;
}

export interface Arrival {
  origin: Origin;
  items: CallItem[];
}

const workspaceOf = (event: CallEvent): string =>
  event.type === 'noted' ? event.workspace : event.call.workspace;

export const referredBytes = ({ body }: CallItem): number =>
  typeof body === 'object' ? body.bytes : 0;

/** Arguments are kept from the verdict, so those of a request are never fetched. */
const needsFetching = ({ event, body }: CallItem): boolean =>
  typeof body === 'object' && event.type !== 'requested';

async function takeAll(
  batch: Batch,
  items: CallItem[],
  bodies: Bodies,
  store: Store,
): Promise<void> {
  const unfetched = cutIntoBatches(items.filter(needsFetching), BODY_BYTES_AT_ONCE, referredBytes);
  let fetched: (JsonText | undefined)[] = [];
  for (const item of items) {
    if (needsFetching(item) && fetched.length === 0) {
      await store.bodies.write(batch.bodies, Date.now());
      const next = unfetched.shift() ?? [];
      fetched = await Promise.all(next.map(({ body }) => bodies.readToPassOn(body)));
    }
    batch.take(item.event, needsFetching(item) ? fetched.shift() : textOf(item.body));
  }
}

/** Records calls, chain entries and the stream's position as one, unless another writer was first. */
export class Commit {
  private readonly records = new Map<string, CallRecord>();
  private readonly stored = new Set<CallRecord>();
  private readonly seenNotes = new Set<string>();
  private readonly batch: Batch;

  constructor(
    private readonly context: ServiceContext,
    private readonly store: Store,
    private readonly partition: Partition,
    private readonly state: WriterState,
    private readonly from: Position,
  ) {
    this.batch = new Batch(this.records, this.seenNotes, new BodyPages(from.pagePrefix));
  }

  get isEmpty(): boolean {
    return this.batch.changed.size === 0 && this.batch.newNotes.length === 0;
  }

  /** Takes a few messages at a time, so that their events are garbage before long. */
  async take(arrivals: Arrival[]): Promise<void> {
    const ours = arrivals.map(({ origin, items }) => ({ origin, items: this.oursOf(items) }));
    await this.load(ours.flatMap(({ items }) => items));
    const due: CallItem[] = [];
    // These have no record until `takeAll`. If one were held again, it would be recorded twice.
    const dueIds = new Set<string>();
    for (const { origin, items } of ours) {
      for (const item of items) {
        const { event } = item;
        const id = event.type !== 'noted' && callRecordId(event.call.workspace, event.call.id);
        if (!id || this.records.has(id) || dueIds.has(id)) {
          due.push(item);
          continue;
        }
        const passed = this.state.held.pass(id, item, origin);
        if (passed.length > 0) dueIds.add(id);
        due.push(...passed);
      }
    }
    await takeAll(this.batch, due, this.context.bus.bodies, this.store);
  }

  /** Records, as open, the held calls that began before an instant. */
  takeHeld(before: number): Promise<void> {
    const items = this.oursOf(this.state.held.release(before));
    return takeAll(this.batch, items, this.context.bus.bodies, this.store);
  }

  async save(to: Position): Promise<void> {
    const { batch, store } = this;
    const { bus, database, metrics } = this.context;
    const updated = [...this.stored].filter((record) => batch.changed.has(record));
    const added = [...batch.changed].filter((record) => !this.stored.has(record));
    const at = new Date();
    await store.bodies.write(batch.bodies, at.getTime());
    const newCalls = await layOut(added);
    await database.transaction(async (session) => {
      await this.partition.move(this.from, to, session);
      await store.calls.add(newCalls, session);
      await store.calls.replace(updated, session);
      await store.calls.countEnded(batch.totals.ended, session);
      await store.daily.add(batch.tally, session);
      await store.log.append(batch.entries, session);
      if (batch.newNotes.length === 0) return;
      await store.notes.insertMany(
        batch.newNotes.map((note) => ({ ...note, at })),
        { session },
      );
    });

    const { highestIds } = this.state;
    for (const { _id, workspace } of added) {
      if (_id > (highestIds.get(workspace) ?? '')) highestIds.set(workspace, _id);
    }
    countCalls(metrics, batch.totals);
    const advanced = updated.map(({ _id }) => _id);
    for (const ids of cutIntoBatches(advanced, MAX_IDS_PER_HINT))
      bus.broadcast(ADVANCED_TOPIC, ids);
  }

  private oursOf(items: CallItem[]): CallItem[] {
    const erased = this.context.models.list(ERASURES, DEPLOYMENT);
    return items.filter(({ event }) => {
      const workspace = workspaceOf(event);
      return this.partition.holds(workspace) && !erased.has(workspace);
    });
  }

  /** Fetches whatever is stored of these events. */
  private async load(items: CallItem[]): Promise<void> {
    const { held, highestIds } = this.state;
    const workspaces = [...new Set(items.map(({ event }) => workspaceOf(event)))];
    await Promise.all(
      workspaces
        .filter((workspace) => !highestIds.has(workspace))
        .map(async (each) => highestIds.set(each, await this.store.calls.highestId(each))),
    );

    const recordIds = new Set<string>();
    const noteIds: string[] = [];
    const want = (workspace: string, callId: string): void => {
      const id = callRecordId(workspace, callId);
      const mayBeStored = id <= (highestIds.get(workspace) as string);
      if (mayBeStored && !this.records.has(id) && !held.has(id)) recordIds.add(id);
    };
    for (const { event } of items) {
      if (event.type === 'noted') noteIds.push(event.id);
      else want(event.call.workspace, event.call.id);
      if (event.type === 'joined') want(event.call.workspace, event.into);
    }
    const [stored, notes] = await Promise.all([
      this.store.calls.getMany([...recordIds]),
      noteIds.length > 0 ? this.store.notes.find({ _id: { $in: noteIds } }).toArray() : [],
    ]);
    for (const record of stored) {
      this.records.set(record._id, record);
      this.stored.add(record);
    }
    for (const { _id } of notes) this.seenNotes.add(_id);
  }
}

function textOf(body: CallItem['body']): string | undefined {
  return typeof body === 'string' ? body : undefined;
}
