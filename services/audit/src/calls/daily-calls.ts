import type { countCalls } from '@toolgate/contracts/audit';
import type { OutputOf } from '@toolgate/contracts/operation';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { CallRecord } from './call-record';

const RECENT_CALLS = 40;
const RECENT_DAYS = 30;
const WEEK_DAYS = 7;

/** One connection's calls of one day, so that no view of them has to search the calls. */
interface Day {
  _id: string;
  workspace: string;
  connection: string;
  /** Days since the epoch, in UTC. */
  day: number;
  calls: number;
  /** The ids of its last records. */
  recent: string[];
  delete_at: Date;
}

type ConnectionCounts = OutputOf<typeof countCalls>['items'][number];
type Tally = Pick<Day, 'workspace' | 'connection' | 'day' | 'recent'>;

const dayOf = (instant: number): number => Math.floor(instant / DAY_MS);

/** The calls that one commit adds. */
export class CallTally {
  readonly tallies = new Map<string, Tally>();
  private last?: Tally;

  add({ _id, workspace, connection, received_at }: CallRecord): void {
    if (connection === undefined) return;
    const day = dayOf(received_at);
    let tally = this.last;
    if (tally?.connection !== connection || tally.workspace !== workspace || tally.day !== day) {
      const key = `${workspace} ${connection} ${day}`;
      tally = this.tallies.get(key) ?? { workspace, connection, day, recent: [] };
      this.tallies.set(key, tally);
      this.last = tally;
    }
    tally.recent.push(_id);
  }
}

export class DailyCalls {
  private constructor(private readonly days: mongo.Collection<Day>) {}

  static async open(database: Database): Promise<DailyCalls> {
    const schema = new Schema<Day>(
      { _id: String, workspace: String, delete_at: { type: Date, expires: 0 } },
      { strict: false },
    ).index({ workspace: 1, day: 1 });
    return new DailyCalls(await database.bulkCollection('daily_calls', schema));
  }

  async add({ tallies }: CallTally, session: mongo.ClientSession): Promise<void> {
    if (tallies.size === 0) return;
    const writes = [...tallies].map(([_id, { recent, ...place }]) => {
      const delete_at = new Date((place.day + RECENT_DAYS + 1) * DAY_MS);
      const update = {
        $setOnInsert: { ...place, delete_at },
        $inc: { calls: recent.length },
        $push: { recent: { $each: recent.slice(-RECENT_CALLS), $slice: -RECENT_CALLS } },
      };
      return { updateOne: { filter: { _id }, update, upsert: true } };
    });
    await this.days.bulkWrite(writes, { session });
  }

  /** Today, and today with the six days before it. */
  count(workspace: string, now: number): Promise<ConnectionCounts[]> {
    const today = dayOf(now);
    return this.days
      .aggregate<ConnectionCounts>([
        { $match: { workspace, day: { $gt: today - WEEK_DAYS } } },
        {
          $group: {
            _id: '$connection',
            today: { $sum: { $cond: [{ $eq: ['$day', today] }, '$calls', 0] } },
            last_7_days: { $sum: '$calls' },
          },
        },
        { $project: { _id: 0, connection: '$_id', today: 1, last_7_days: 1 } },
      ])
      .toArray();
  }

  /** The record ids of a connection's last calls. */
  async recentIds(workspace: string, connection: string, now: number): Promise<string[]> {
    const days = await this.days
      .find({ workspace, connection, day: { $gt: dayOf(now) - RECENT_DAYS } }, { sort: { day: 1 } })
      .toArray();
    return days.flatMap(({ recent }) => recent).slice(-RECENT_CALLS);
  }
}
