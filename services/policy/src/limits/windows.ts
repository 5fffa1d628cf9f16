import { Schema, type Database } from '@toolgate/service';
import type { Model } from 'mongoose';

/** Further than this from its limit, a replica takes permits ahead so that few calls wait. */
export const AHEAD_FROM = 1000;
const AHEAD_SHARE = 0.01;
const QUERY_TIMEOUT_MS = 2000;

/** A window opens with the first call after the last one ended. */
interface Window {
  _id: string;
  workspace: string;
  ends_at: Date;
  used: number;
  /** How many the latest update gave out. */
  granted: number;
}

export interface Limit {
  /** Stays the same when the limit is raised or lowered, so that the count does too. */
  key: string;
  workspace: string;
  calls: number;
  windowMs: number;
}

export interface Permits {
  granted: number;
  left: number;
  endsAt: number;
}

/** Counts calls in MongoDB, so that a limit holds across replicas and restarts. */
export class Windows {
  private constructor(private readonly windows: Model<Window>) {}

  static async open(database: Database): Promise<Windows> {
    const schema = new Schema<Window>({
      _id: String,
      workspace: { type: String, index: true },
      ends_at: { type: Date, expires: 3600 },
      used: Number,
      granted: Number,
    });
    return new Windows(await database.collection('windows', schema));
  }

  /** One atomic update gives as many of `wanted` as are left, and perhaps some ahead. */
  async take(
    { key, workspace, calls, windowMs }: Limit,
    wanted: number,
    now: number,
  ): Promise<Permits> {
    const isOpen = { $gt: ['$ends_at', new Date(now)] };
    const left = { $max: [0, { $subtract: [calls, '$used'] }] };
    const share = { $floor: { $multiply: [left, AHEAD_SHARE] } };
    const ahead = { $cond: [{ $gt: [left, AHEAD_FROM] }, share, 0] };
    const open = {
      workspace,
      used: { $cond: [isOpen, '$used', 0] },
      ends_at: { $cond: [isOpen, '$ends_at', new Date(now + windowMs)] },
    };
    const window = (await this.windows.findByIdAndUpdate(
      key,
      [
        { $set: open },
        { $set: { granted: { $min: [left, { $add: [wanted, ahead] }] } } },
        { $set: { used: { $add: ['$used', '$granted'] } } },
      ],
      {
        upsert: true,
        returnDocument: 'after',
        updatePipeline: true,
        lean: true,
        timeoutMS: QUERY_TIMEOUT_MS,
      },
    )) as unknown as Window;
    return { granted: window.granted, left: calls - window.used, endsAt: window.ends_at.getTime() };
  }

  async giveBack({ key }: Limit, count: number, endsAt: number): Promise<void> {
    await this.windows.updateOne(
      { _id: key, ends_at: new Date(endsAt) },
      { $inc: { used: -count } },
      { timeoutMS: QUERY_TIMEOUT_MS },
    );
  }

  /** What is left of the open window. It takes nothing. */
  async read({ key, calls }: Limit, now: number): Promise<Omit<Permits, 'granted'>> {
    const window = await this.windows.findById(key, null, { timeoutMS: QUERY_TIMEOUT_MS }).lean();
    const endsAt = window?.ends_at.getTime() ?? 0;
    return { left: window && endsAt > now ? calls - window.used : calls, endsAt };
  }
}
