import type { Channel, ChannelView } from '@toolgate/contracts/approval';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { DueWork, type DatabaseClock } from '@toolgate/durable';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Message } from './message';

/** A delivery that is done stays, so that its event is not announced again if it is redelivered. */
const DELIVERIES_KEPT_MS = 30 * DAY_MS;

/** One message, for one channel and, by e-mail, one person. */
export interface Delivery {
  /** The same for the same event and recipient. */
  _id: string;
  workspace: string;
  channel: string;
  kind: Channel['kind'];
  person?: string;
  /** Who is to be told, as in `answerersOf`. */
  audience: string[];
  approval_id?: string;
  message: Message;
  attempts: number;
  /** Absent once it is sent or given up. */
  not_before?: number;
  delete_at: Date;
}

export type NewDelivery = Omit<Delivery, 'attempts' | 'not_before' | 'delete_at'>;

export interface ChannelKey {
  workspace: string;
  channel: string;
}

/** A channel's state. One replica at a time takes it, and sends one message. */
interface ChannelState extends ChannelKey {
  _id: string;
  taken_until?: number;
  /** The receiver asked, with Retry-After, for no message until then. */
  held_until?: number;
  last_failure?: ChannelView['last_failure'];
}

export const channelIdOf = ({ workspace, channel }: ChannelKey): string =>
  `${workspace}/${channel}`;

export class Deliveries {
  private readonly due: DueWork<Delivery>;
  private readonly locks: DueWork<ChannelState>;

  private constructor(
    private readonly deliveries: mongo.Collection<Delivery>,
    private readonly states: mongo.Collection<ChannelState>,
    private readonly clock: DatabaseClock,
  ) {
    this.due = new DueWork(deliveries, clock, { name: 'not_before', type: 'milliseconds' });
    this.locks = new DueWork(states, clock, { name: 'taken_until', type: 'milliseconds' });
  }

  static async open(database: Database): Promise<Deliveries> {
    const delivery = new Schema<Delivery>({
      _id: String,
      workspace: String,
      not_before: { type: Number, sparse: true },
      delete_at: { type: Date, expires: 0 },
    }).index({ workspace: 1, channel: 1, not_before: 1 });
    const state = new Schema<ChannelState>({
      _id: String,
      workspace: { type: String, index: true },
    });
    const [deliveries, states] = await Promise.all([
      database.bulkCollection('deliveries', delivery),
      database.bulkCollection('lines', state),
    ]);
    return new Deliveries(deliveries, states, database.clock);
  }

  /** Those that were queued before are left as they are. */
  async add(deliveries: NewDelivery[]): Promise<void> {
    const now = await this.clock.now();
    const fresh = { attempts: 0, not_before: now, delete_at: new Date(now + DELIVERIES_KEPT_MS) };
    await this.deliveries.bulkWrite(
      deliveries.map(({ _id, ...fields }) => ({
        updateOne: {
          filter: { _id },
          update: { $setOnInsert: { ...fields, ...fresh } },
          upsert: true,
        },
      })),
    );
  }

  async findChannelsWithWork(): Promise<ChannelKey[]> {
    const pipeline = [
      { $match: await this.due.dueFilter() },
      { $group: { _id: { workspace: '$workspace', channel: '$channel' } } },
      { $replaceWith: '$_id' },
    ];
    return this.deliveries.aggregate<ChannelKey>(pipeline).toArray();
  }

  msUntilDue(): Promise<number> {
    return this.due.msUntilDue();
  }

  async findNext({ workspace, channel }: ChannelKey): Promise<Delivery | undefined> {
    return (await this.due.findDue(1, { workspace, channel }))[0];
  }

  /** Without a time to try again, the delivery is done. */
  async noteAttempt({ _id }: Delivery, retryAt?: number): Promise<void> {
    const next =
      retryAt === undefined
        ? { $unset: { not_before: true as const } }
        : { $set: { not_before: await this.clock.fromLocal(retryAt) } };
    await this.deliveries.updateOne({ _id }, { ...next, $inc: { attempts: 1 } });
  }

  /** Answers with how to release the channel, or with nothing if it is taken or must wait. */
  async lockChannel(key: ChannelKey, forMs: number): Promise<(() => Promise<void>) | undefined> {
    const { workspace, channel } = key;
    const state = { _id: channelIdOf(key), held_until: { $not: { $gt: await this.clock.now() } } };
    const held = await this.locks.lock(state, { forMs, set: { workspace, channel } });
    return held && (() => this.locks.release(held));
  }

  async noteFailure(key: ChannelKey, why: string, now: number, heldUntil?: number): Promise<void> {
    const { workspace, channel } = key;
    const last_failure = { at: new Date(now).toISOString(), why };
    const held_until = await this.clock.fromLocal(heldUntil ?? now);
    const $set = { workspace, channel, last_failure, held_until };
    await this.states.updateOne({ _id: channelIdOf(key) }, { $set }, { upsert: true });
  }

  async forgetFailure(key: ChannelKey): Promise<void> {
    const forget = { $unset: { last_failure: true, held_until: true } } as const;
    await this.states.updateOne({ _id: channelIdOf(key) }, forget);
  }

  /** By channel. */
  async lastFailures(workspace: string): Promise<Map<string, ChannelView['last_failure']>> {
    const states = await this.states.find({ workspace }).toArray();
    return new Map(states.map(({ channel, last_failure }) => [channel, last_failure]));
  }
}
