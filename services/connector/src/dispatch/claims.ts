import { DueWork, type DatabaseClock } from '@toolgate/durable';
import { firstCome, Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { CallSubject } from '../adapter/paid-calls';

/** Past any deadline, after which a call that is delivered again would not be sent anyway. */
const KEPT_SECONDS = 2 * 3600;
const SWEEP_BATCH = 500;

/** The right to send one change. Only one is ever given for a call. */
export interface Claim extends CallSubject {
  _id: string;
  workspace: string;
  /** Tells the claimant's own insert from another's, should it have to try again. */
  token: string;
  /** Set until the call's outcome is on the bus. Past this time, the claimant is presumed dead. */
  due_at?: Date;
  closed_at?: Date;
}

export class Claims {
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

  /**
   * Closes the claim in the background. If that is lost, the sweeper's late outcome is just
   * ignored.
   */
  closeSoon(id: string): void {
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

  overdue(): Promise<Claim[]> {
    return this.due.findDue(SWEEP_BATCH);
  }
}
