import { HOUR_MS } from '@toolgate/contracts/primitives';
import type { TriggerEvent } from '@toolgate/contracts/trigger';
import { FixedWindows } from '@toolgate/durable';
import { firstCome, Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';

/** What a run needs of its event. */
export interface EventInput {
  input_json: string;
  /** Whom it came for. See `recipientOf`. */
  recipient?: string;
}

export interface StoredEvent extends Pick<TriggerEvent, 'id' | 'type' | 'outcome' | 'why'> {
  /** The same for a retry or a replay. */
  _id: string;
  workspace: string;
  trigger: string;
  received_at: number;
  /** Present until its run starts. `switched_at` is when its trigger had been switched on. */
  queued?: EventInput & {
    switched_at: string;
    /** When a person asked for it to start, if it had been kept. */
    asked_at?: number;
  };
  /** Present if its trigger was off or over its limit, so that a person can start it later. */
  kept?: EventInput;
  /** Absent if the event could be replayed at any time. */
  delete_at?: Date;
}

interface Count {
  _id: string;
  workspace: string;
  runs: number;
  delete_at: Date;
}

/** An hour's count outlasts its hour, so that a backlog of its events still counts against it. */
const COUNT_KEPT_MS = 3 * HOUR_MS;

const IS_KEPT = { kept: { $exists: true } };
const KEPT_INDEX = { workspace: 1, trigger: 1, received_at: 1 } as const;

export type Disposition = Pick<StoredEvent, 'outcome' | 'why' | 'queued' | 'kept'>;

export class EventStore {
  /** Answers, once it is on disk, with the first event of that `_id`. */
  readonly add: (event: StoredEvent) => Promise<StoredEvent>;

  private constructor(
    private readonly events: mongo.Collection<StoredEvent>,
    private readonly counts: FixedWindows<Count>,
  ) {
    this.add = firstCome(events);
  }

  static async open(database: Database): Promise<EventStore> {
    const common = { _id: String, workspace: String, delete_at: { type: Date, expires: 0 } };
    const event = new Schema<StoredEvent>(common)
      .index({ workspace: 1, trigger: 1, id: 1 })
      .index(KEPT_INDEX, { partialFilterExpression: IS_KEPT })
      .index({ received_at: 1 }, { partialFilterExpression: { outcome: 'queued' } });
    const [events, counts] = await Promise.all([
      database.bulkCollection('events', event),
      database.bulkCollection('counts', new Schema<Count>(common)),
    ]);
    const fields = { count: 'runs', end: 'delete_at' } as const;
    return new EventStore(events, new FixedWindows(counts, database.clock, fields));
  }

  findQueued(limit: number): Promise<StoredEvent[]> {
    return this.events.find({ outcome: 'queued' }, { sort: { received_at: 1 }, limit }).toArray();
  }

  async settle(events: StoredEvent[], outcome: StoredEvent['outcome']): Promise<void> {
    if (events.length === 0) return;
    await this.events.updateMany(
      { _id: { $in: events.map(({ _id }) => _id) }, outcome: 'queued' },
      outcome === 'started'
        ? { $set: { outcome }, $unset: { queued: true } }
        : { $set: { outcome }, $rename: { queued: 'kept' } },
    );
  }

  countKept(workspace: string, trigger: string): Promise<number> {
    return this.events.countDocuments({ workspace, trigger, ...IS_KEPT }, { hint: KEPT_INDEX });
  }

  findKept(
    workspace: string,
    trigger: string,
    recipient: string,
    limit: number,
  ): Promise<StoredEvent[]> {
    const filter = { workspace, trigger, ...IS_KEPT, 'kept.recipient': recipient };
    return this.events.find(filter, { sort: { received_at: 1 }, limit }).toArray();
  }

  /** Answers false if somebody else has just done it. */
  async release({ _id }: StoredEvent, disposition: Disposition): Promise<boolean> {
    const update = { $set: disposition, $unset: { kept: true } } as const;
    return (await this.events.updateOne({ _id, ...IS_KEPT }, update)).modifiedCount > 0;
  }

  async eraseKept(receivedBefore: number): Promise<void> {
    const filter = { ...IS_KEPT, received_at: { $lt: receivedBefore } };
    await this.events.updateMany(filter, { $unset: { kept: true } }, { hint: KEPT_INDEX });
  }

  /** Counts runs against the present hour of a trigger, and answers with its count before them. */
  async count(workspace: string, period: string, runs: number): Promise<number> {
    const addition = { amount: runs, windowMs: COUNT_KEPT_MS, set: { workspace } };
    const { count } = await this.counts.add(`${workspace} ${period}`, addition);
    return count - runs;
  }

  list(workspace: string, trigger: string, limit: number, before = '~'): Promise<StoredEvent[]> {
    const projection = { queued: 0, 'kept.input_json': 0 };
    const options = { sort: { id: -1 }, limit, projection } as const;
    return this.events.find({ workspace, trigger, id: { $lt: before } }, options).toArray();
  }
}
