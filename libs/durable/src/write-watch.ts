import type { mongo } from 'mongoose';

/** Even a job that nothing has woken runs this often. */
const LONGEST_REST_MS = 60_000;

export interface PollingJob {
  runOnce(): Promise<void>;
  /** How soon time alone gives it work. Without this, only a write does. */
  msUntilDue?(): Promise<number>;
}

/** Spares polling jobs their queries while nobody, in any process, writes to the database. */
export class WriteWatch {
  private reading?: Promise<string | undefined>;

  constructor(private readonly database: mongo.Db) {}

  /** Gives a `runOnce` that does nothing while the job could find nothing new. */
  skipWhileIdle(job: PollingJob): () => Promise<void> {
    let seenWrite: string | undefined;
    let dueAt: number | undefined;

    return async () => {
      const lastWrite = await this.lastWrite();
      if (lastWrite !== undefined && lastWrite === seenWrite) {
        dueAt ??= Date.now() + Math.min((await job.msUntilDue?.()) ?? Infinity, LONGEST_REST_MS);
        if (Date.now() < dueAt) return;
      }
      // Forgotten first, so that a run that fails is repeated.
      seenWrite = undefined;
      dueAt = undefined;
      await job.runOnce();
      seenWrite = lastWrite;
    };
  }

  /** Differs after each write. A sharded cluster's router does not tell. */
  lastWrite(): Promise<string | undefined> {
    // Jobs that ask together share one question.
    return (this.reading ??= this.read().finally(() => (this.reading = undefined)));
  }

  private async read(): Promise<string | undefined> {
    const { lastWrite } = await this.database.command({ hello: 1 });
    // A write may commit after one with a later time, which then moves only the majority's time.
    return lastWrite && `${lastWrite.opTime.ts} ${lastWrite.majorityOpTime?.ts}`;
  }
}
