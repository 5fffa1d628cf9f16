import { randomHex } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { DueWork, type DatabaseClock, type Lease } from '@toolgate/durable';
import { Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Progress } from './replay';

/** A replica that dies keeps its workspace waiting for this long. */
const TURN_MS = 15 * SECOND_MS;
const REPORT_MS = SECOND_MS / 4;

interface Turn extends Progress {
  /** The workspace. */
  _id: string;
  holder: string;
  until: Date;
}

/** Lets a workspace run one replay at a time, and tells every replica how far that has come. */
export class Turns {
  private readonly locks: DueWork<Turn>;

  private constructor(
    private readonly turns: mongo.Collection<Turn>,
    private readonly clock: DatabaseClock,
  ) {
    this.locks = new DueWork(turns, clock, { name: 'until', type: 'date' });
  }

  static async open(database: Database): Promise<Turns> {
    const schema = new Schema<Turn>({ _id: String, until: { type: Date, expires: 0 } });
    return new Turns(await database.bulkCollection('replays', schema), database.clock);
  }

  async progressOf(workspace: string): Promise<Progress & { running: boolean }> {
    const now = new Date(await this.clock.now());
    const turn = await this.turns.findOne({ _id: workspace, until: { $gt: now } });
    return { running: turn !== null, done: turn?.done ?? 0, total: turn?.total ?? 0 };
  }

  async take<Result>(
    _id: string,
    progress: Progress,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const holder = randomHex(16);
    const lease = (): Lease<Turn> => ({ forMs: TURN_MS, set: { ...progress, holder } });
    if (!(await this.locks.lock({ _id }, lease()))) {
      throw new ToolgateError('conflict', {
        why: 'Another replay is running in this workspace.',
        next_step: 'Try again when it is done. GET /v1/policy/replay shows how far it has come.',
      });
    }
    // A report that is lost is made up for by the next.
    const report = (): void => void this.locks.renew({ _id, holder }, lease()).catch(() => {});
    const reporting = setInterval(report, REPORT_MS);
    try {
      return await work();
    } finally {
      clearInterval(reporting);
      await this.turns.deleteOne({ _id, holder });
    }
  }
}
