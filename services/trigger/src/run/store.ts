import { randomHex } from '@toolgate/bus';
import { DAY_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { DueWork, type DatabaseClock, type Lease } from '@toolgate/durable';
import { firstCome, Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { eraseInputs, HAS_INPUT } from './erasure';
import type { NextState, Run } from './run';

const HOLD_MS = 5 * SECOND_MS;
const RUNS_KEPT_MS = 30 * DAY_MS;

/** Another replica has taken the run up, or it was cancelled meanwhile. */
export class RunTakenOver extends Error {}

const newLease = (): Lease<Run> => ({ forMs: HOLD_MS, set: { holder: randomHex(16) } });

export class RunStore {
  private readonly insert: (run: Run) => Promise<Run>;
  private readonly due: DueWork<Run>;

  private constructor(
    private readonly runs: mongo.Collection<Run>,
    private readonly clock: DatabaseClock,
  ) {
    this.insert = firstCome(runs);
    this.due = new DueWork(runs, clock, { name: 'not_before', type: 'milliseconds' });
  }

  static async open(database: Database): Promise<RunStore> {
    const schema = new Schema<Run>({
      _id: String,
      workspace: String,
      not_before: { type: Number, sparse: true },
      waits_for: { type: String, sparse: true },
      delete_at: { type: Date, expires: 0 },
    })
      .index({ workspace: 1, _id: 1 })
      .index({ workspace: 1, ended_at: 1 }, { partialFilterExpression: HAS_INPUT });
    return new RunStore(await database.bulkCollection('runs', schema), database.clock);
  }

  /** It is due at once. A run that was added before is left as it is. */
  async add(run: Run): Promise<void> {
    const startedAt = Math.min(run.started_at, Date.now());
    await this.insert({ ...run, not_before: await this.clock.fromLocal(startedAt) });
  }

  get(workspace: string, _id: string): Promise<Run | null> {
    return this.runs.findOne({ _id, workspace });
  }

  /** Newest first, and without their input, definition or outcomes. */
  list(filter: mongo.Filter<Run>, limit: number, before = '~'): Promise<Run[]> {
    const projection = { input_json: 0, steps_json: 0, outcomes_json: 0 };
    return this.runs
      .find({ ...filter, _id: { $lt: before } }, { sort: { _id: -1 }, limit, projection })
      .toArray();
  }

  takeDue(hasRoom: () => boolean, start: (run: Run) => void): Promise<void> {
    return this.due.runOnce(() => (hasRoom() ? newLease() : undefined), start);
  }

  msUntilDue(): Promise<number> {
    return this.due.msUntilDue();
  }

  /** Even one that is held, or not due yet. */
  takeAnyOpen(): Promise<Run | null> {
    return this.due.claimFirst({ not_before: { $exists: true } }, newLease());
  }

  async keepHolding(runs: Run[]): Promise<void> {
    const held = runs.map(({ _id, holder }) => ({ _id, holder }));
    if (held.length > 0) await this.due.renew({ $or: held }, { forMs: HOLD_MS });
  }

  async saveProgress(run: Run): Promise<void> {
    const { steps, outcomes_json } = run;
    await this.write(run, { $set: { status: 'running', steps, outcomes_json } });
  }

  async leave(run: Run, next: NextState, now: number): Promise<void> {
    const { status, error } = next;
    const { steps, attempts, outcomes_json } = run;
    const isOpen = 'until' in next;
    const fields = {
      ...{ status, error, steps, attempts, holder: undefined },
      outcomes_json: isOpen ? outcomes_json : undefined,
      not_before: isOpen ? await this.clock.fromLocal(next.until) : undefined,
      waits_for: isOpen ? next.waits_for : undefined,
      ended_at: isOpen ? undefined : now,
      delete_at: isOpen ? undefined : new Date(now + RUNS_KEPT_MS),
    };
    const absent = Object.entries(fields).filter(([, value]) => value === undefined);
    const $unset = Object.fromEntries(absent.map(([name]) => [name, true as const]));
    const { is_erased } = await this.write(run, { $set: fields, $unset });
    if (is_erased && !isOpen) await eraseInputs(this.runs, { _id: run._id });
  }

  /** Has an open run taken up now. Answers whether there was one. */
  async makeDueNow(
    which: mongo.Filter<Run>,
    changes: Pick<Run, 'is_cancelled'> = {},
  ): Promise<boolean> {
    const { matchedCount } = await this.runs.updateOne(
      { ...which, not_before: { $exists: true } },
      { $set: { ...changes, not_before: 0 }, $unset: { holder: true } },
    );
    return matchedCount > 0;
  }

  private async write(
    { _id, holder }: Run,
    update: mongo.UpdateFilter<Run>,
  ): Promise<Pick<Run, 'is_erased'>> {
    const options = { projection: { is_erased: 1 } };
    const stored = await this.runs.findOneAndUpdate({ _id, holder }, update, options);
    if (stored === null) throw new RunTakenOver();
    return stored;
  }
}
