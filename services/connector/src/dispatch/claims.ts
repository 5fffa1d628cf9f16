import type { Bus } from '@toolgate/bus';
import { problem } from '@toolgate/contracts/errors';
import { DueWork, type DatabaseClock } from '@toolgate/durable';
import { firstCome, Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Claim } from '../adapter';

/** Past any deadline, after which a call that is delivered again would not be sent anyway. */
const KEPT_SECONDS = 2 * 3600;
const SWEEP_BATCH = 500;

export class Claims {
  /** Told that `closeEnded` has work. */
  onEnded?: () => void;

  private readonly insert: (claim: Claim) => Promise<Claim>;
  private readonly due: DueWork<Claim>;
  private readonly ended: string[] = [];

  private constructor(
    private readonly claims: mongo.Collection<Claim>,
    private readonly clock: DatabaseClock,
  ) {
    this.insert = firstCome(claims);
    this.due = new DueWork(claims, clock, { name: 'due_at', type: 'date' });
  }

  static async open(database: Database): Promise<Claims> {
    const schema = new Schema<Claim>({
      _id: String,
      workspace: String,
      token: String,
      call: Schema.Types.Mixed,
      source: Schema.Types.Mixed,
      approval_id: String,
      due_at: { type: Date, index: { sparse: true } },
      closed_at: { type: Date, index: { sparse: true, expireAfterSeconds: KEPT_SECONDS } },
    });
    return new Claims(await database.bulkCollection('claims', schema), database.clock);
  }

  /** Answers whether the claim is this claimant's. It is safe to try again with the same token. */
  async take(claim: Claim, forMs: number): Promise<boolean> {
    const due_at = new Date((await this.clock.now()) + forMs);
    return (await this.insert({ ...claim, due_at })).token === claim.token;
  }

  /** If this closing is lost, the sweeper publishes a late outcome, which is ignored. */
  closeSoon(id: string): void {
    this.onEnded?.();
    this.ended.push(id);
  }

  async closeEnded(): Promise<void> {
    const ids = this.ended.splice(0);
    if (ids.length === 0) return;
    await this.claims.updateMany(
      { _id: { $in: ids } },
      { $set: { closed_at: new Date() }, $unset: { due_at: '' } },
    );
  }

  msUntilDue(): Promise<number> {
    return this.due.msUntilDue();
  }

  overdue(): Promise<Claim[]> {
    return this.due.findDue(SWEEP_BATCH);
  }
}

/** Ends the calls whose claimant died. If it published an outcome after all, that one stands. */
export async function sweepClaims(claims: Claims, bus: Bus, now: number): Promise<void> {
  const overdue = await claims.overdue();
  await Promise.all(
    overdue.map(async ({ call, source, approval_id }) => {
      const ending = { status: 'outcome_unknown', error: problem('outcome_unknown') } as const;
      await bus.calls.publish({
        event: { type: 'finished', call, at: now, source, approval_id, ...ending },
      });
      claims.closeSoon(call.id);
    }),
  );
}
