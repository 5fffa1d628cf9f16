import type { Channel, ChannelView } from '@toolgate/contracts/approval';
import { DAY_MS } from '@toolgate/contracts/common';
import { isDuplicateKey, Schema, type Database } from '@toolgate/service';
import type { Model } from 'mongoose';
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

export interface LineKey {
  workspace: string;
  channel: string;
}

/** A channel's state. One replica at a time takes it, and sends one message. */
interface Line extends LineKey {
  _id: string;
  taken_until?: number;
  /** The receiver asked, with Retry-After, for no message until then. */
  held_until?: number;
  last_failure?: ChannelView['last_failure'];
}

export const lineId = ({ workspace, channel }: LineKey): string => `${workspace}/${channel}`;

export class Deliveries {
  private constructor(
    private readonly deliveries: Model<Delivery>,
    private readonly lines: Model<Line>,
  ) {}

  static async open(database: Database): Promise<Deliveries> {
    const delivery = new Schema<Delivery>({
      _id: String,
      workspace: String,
      channel: String,
      kind: String,
      person: String,
      audience: [String],
      approval_id: String,
      message: Object,
      attempts: Number,
      not_before: { type: Number, sparse: true },
      delete_at: { type: Date, expires: 0 },
    }).index({ workspace: 1, channel: 1, not_before: 1 });
    const line = new Schema<Line>({
      _id: String,
      workspace: { type: String, index: true },
      channel: String,
      taken_until: Number,
      held_until: Number,
      last_failure: Object,
    });
    const [deliveries, lines] = await Promise.all([
      database.collection('deliveries', delivery),
      database.collection('lines', line),
    ]);
    return new Deliveries(deliveries, lines);
  }

  /** Those that were queued before are left as they are. */
  async add(deliveries: NewDelivery[], now: number): Promise<void> {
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

  findLinesWithWork(now: number): Promise<LineKey[]> {
    return this.deliveries
      .aggregate<LineKey>()
      .match({ not_before: { $lte: now } })
      .group({ _id: { workspace: '$workspace', channel: '$channel' } })
      .replaceRoot('_id');
  }

  findNext({ workspace, channel }: LineKey, now: number): Promise<Delivery | null> {
    const due = { workspace, channel, not_before: { $lte: now } };
    return this.deliveries.findOne(due).sort({ not_before: 1 }).lean();
  }

  /** Without a time to try again, the delivery is done. */
  async noteAttempt({ _id }: Delivery, retryAt?: number): Promise<void> {
    const next =
      retryAt === undefined ? { $unset: { not_before: true } } : { $set: { not_before: retryAt } };
    await this.deliveries.updateOne({ _id }, { ...next, $inc: { attempts: 1 } });
  }

  async takeLine(key: LineKey, now: number, until: number): Promise<boolean> {
    const past = { $not: { $gt: now } };
    try {
      await this.lines.updateOne(
        { _id: lineId(key), taken_until: past, held_until: past },
        { workspace: key.workspace, channel: key.channel, taken_until: until },
        { upsert: true },
      );
      return true;
    } catch (error) {
      if (isDuplicateKey(error)) return false;
      throw error;
    }
  }

  async releaseLine(key: LineKey, takenUntil: number): Promise<void> {
    await this.lines.updateOne({ _id: lineId(key), taken_until: takenUntil }, { taken_until: 0 });
  }

  async noteFailure(key: LineKey, why: string, now: number, heldUntil?: number): Promise<void> {
    const { workspace, channel } = key;
    const last_failure = { at: new Date(now).toISOString(), why };
    const changes = { workspace, channel, last_failure, held_until: heldUntil ?? now };
    await this.lines.updateOne({ _id: lineId(key) }, changes, { upsert: true });
  }

  async forgetFailure(key: LineKey): Promise<void> {
    const forget = { $unset: { last_failure: true, held_until: true } };
    await this.lines.updateOne({ _id: lineId(key) }, forget);
  }

  /** By channel. */
  async lastFailures(workspace: string): Promise<Map<string, ChannelView['last_failure']>> {
    const lines = await this.lines.find({ workspace }).lean();
    return new Map(lines.map(({ channel, last_failure }) => [channel, last_failure]));
  }
}
