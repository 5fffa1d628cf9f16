import { ToolgateError } from '@toolgate/contracts/errors';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { FixedWindows } from '@toolgate/durable';
import { Schema, sha256, type Database } from '@toolgate/service';
import ipaddr from 'ipaddr.js';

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
  private constructor(private readonly counts: FixedWindows<Count>) {}

  static async open(database: Database): Promise<Throttle> {
    const schema = new Schema<Count>({ _id: String, attempts: Number, ends_at: Date });
    schema.index({ ends_at: 1 }, { expireAfterSeconds: 0 });
    const counts = await database.bulkCollection('attempts', schema);
    const fields = { count: 'attempts', end: 'ends_at' } as const;
    return new Throttle(new FixedWindows(counts, database.clock, fields));
  }

  /** Counts before the attempt is made, so that attempts at the same moment cannot slip past. */
  async take(limit: Limit, key: string): Promise<void> {
    const { most, windowMs, of } = LIMITS[limit];
    const { count, leftMs } = await this.counts.add(idOf(limit, key), { amount: 1, windowMs });
    if (count <= most) return;

    throw new ToolgateError('rate_limited', {
      why: `There have been too many ${of}.`,
      next_step: `Try again in ${Math.ceil(leftMs / MINUTE_MS)} min.`,
      retry_after_seconds: Math.ceil(leftMs / SECOND_MS),
    });
  }

  /** Refunds an attempt that turned out not to be a wrong guess. */
  giveBack(limit: Limit, key: string): Promise<void> {
    return this.counts.giveBack(idOf(limit, key));
  }
}
