import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/common';
import { ToolgateError } from '@toolgate/contracts/errors';
import { Schema, sha256, type Database } from '@toolgate/service';
import ipaddr from 'ipaddr.js';
import type { mongo } from 'mongoose';

const QUARTER_HOUR_MS = 15 * MINUTE_MS;

/** Each window opens with its first attempt. */
const LIMITS = {
  account: { most: 10, windowMs: QUARTER_HOUR_MS, of: 'wrong passwords for this account' },
  source: { most: 100, windowMs: QUARTER_HOUR_MS, of: 'failed sign-ins from your network' },
  visits: { most: 600, windowMs: QUARTER_HOUR_MS, of: 'sign-in requests from your network' },
  resets: { most: 3, windowMs: HOUR_MS, of: 'resets for this address' },
  resetsBySource: { most: 30, windowMs: HOUR_MS, of: 'resets from your network' },
  registrations: { most: 100, windowMs: HOUR_MS, of: 'registrations from your network' },
  allRegistrations: { most: 10_000, windowMs: DAY_MS, of: 'registrations' },
};
type Limit = keyof typeof LIMITS;

interface Count {
  _id: string;
  attempts: number;
  ends_at: Date;
}

/** One IPv6 subscriber has a whole /64 to choose from. */
export function sourceOf({ ip = '' }: { ip?: string }): string {
  if (!ipaddr.isValid(ip)) return ip.replace(/^([\d.]+):\d+$/, '$1');
  const address = ipaddr.process(ip);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}

/** No address of either kind is stored. */
const idOf = (limit: Limit, key: string): string => sha256(`${limit} ${key}`);

/** Counts attempts in MongoDB, so that a limit holds across replicas and restarts. */
export class Throttle {
  private constructor(private readonly counts: mongo.Collection<Count>) {}

  static async open(database: Database): Promise<Throttle> {
    const schema = new Schema<Count>({ _id: String, attempts: Number, ends_at: Date });
    schema.index({ ends_at: 1 }, { expireAfterSeconds: 0 });
    return new Throttle(await database.bulkCollection('attempts', schema));
  }

  /** Counts before the attempt is made, so that attempts at the same moment cannot slip past. */
  async take(limit: Limit, key: string, nowMs: number = Date.now()): Promise<void> {
    const { most, windowMs, of } = LIMITS[limit];
    const isOpen = { $gt: ['$ends_at', new Date(nowMs)] };
    const next = {
      attempts: { $cond: [isOpen, { $add: ['$attempts', 1] }, 1] },
      ends_at: { $cond: [isOpen, '$ends_at', new Date(nowMs + windowMs)] },
    };
    const { attempts, ends_at } = (await this.counts.findOneAndUpdate(
      { _id: idOf(limit, key) },
      [{ $set: next }],
      { upsert: true, returnDocument: 'after' },
    )) as Count;
    if (attempts <= most) return;

    const leftMs = ends_at.getTime() - nowMs;
    throw new ToolgateError('rate_limited', {
      why: `There have been too many ${of}.`,
      next_step: `Try again in ${Math.ceil(leftMs / MINUTE_MS)} min.`,
      retry_after_seconds: Math.ceil(leftMs / SECOND_MS),
    });
  }

  /** For an attempt that turned out to be no guess. */
  async giveBack(limit: Limit, key: string): Promise<void> {
    const counted = { _id: idOf(limit, key), attempts: { $gt: 0 } };
    await this.counts.updateOne(counted, { $inc: { attempts: -1 } });
  }
}
