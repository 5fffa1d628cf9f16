import { randomHex } from '@toolgate/bus';
import { SECOND_MS } from '@toolgate/contracts/common';
import { ToolgateError } from '@toolgate/contracts/errors';
import { isDuplicateKey, Schema, type Database } from '@toolgate/service';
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
  private constructor(private readonly turns: mongo.Collection<Turn>) {}

  static async open(database: Database): Promise<Turns> {
    const schema = new Schema<Turn>({ _id: String, until: { type: Date, expires: 0 } });
    return new Turns(await database.bulkCollection('replays', schema));
  }

  async progressOf(workspace: string): Promise<Progress & { running: boolean }> {
    const turn = await this.turns.findOne({ _id: workspace, until: { $gt: new Date() } });
    return { running: turn !== null, done: turn?.done ?? 0, total: turn?.total ?? 0 };
  }

  async take<Result>(
    _id: string,
    progress: Progress,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const holder = randomHex(16);
    const state = (): { $set: Omit<Turn, '_id'> } => ({
      $set: { ...progress, holder, until: new Date(Date.now() + TURN_MS) },
    });
    try {
      await this.turns.updateOne({ _id, until: { $lte: new Date() } }, state(), { upsert: true });
    } catch (error) {
      if (!isDuplicateKey(error)) throw error;
      throw new ToolgateError('conflict', {
        why: 'Another replay is running in this workspace.',
        next_step: 'Try again when it is done. GET /v1/policy/replay shows how far it has come.',
      });
    }
    // A report that is lost is made up for by the next.
    const report = (): void => void this.turns.updateOne({ _id, holder }, state()).catch(() => {});
    const reporting = setInterval(report, REPORT_MS);
    try {
      return await work();
    } finally {
      clearInterval(reporting);
      await this.turns.deleteOne({ _id, holder });
    }
  }
}
