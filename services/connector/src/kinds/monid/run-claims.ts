import { batchWhileBusy } from '@toolgate/bus';
import type { EndpointAddress } from '@toolgate/contracts/billing';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { DueWork, isDuplicateKey, type DatabaseClock } from '@toolgate/durable';
import { firstCome, Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Claim } from '../../adapter';

/** Longer than any run is followed, so that a lost call cannot take another's run for its own. */
const KEPT_SECONDS = 2 * 24 * 3600;
const LEASE_MS = 4 * SECOND_MS;

/** The right to send one paid run, and what is needed to follow it from another process. */
export interface RunClaim extends Claim, Partial<EndpointAddress> {
  quoted_micros: number;
  input_digest: string;
  claimed_at: number;
  /** By then, a run that was sent at all has reached Monid. */
  answer_by: number;
  /** Its claimant still waits for Monid's answer. */
  is_sending: boolean;
  run_id?: string;
  /** The same id, if it came from the run list. No two claims can have the same. */
  adopted?: string;
}

export class RunClaims {
  private readonly insert: (claim: RunClaim) => Promise<RunClaim>;
  private readonly due: DueWork<RunClaim>;

  private constructor(
    private readonly claims: mongo.Collection<RunClaim>,
    private readonly clock: DatabaseClock,
  ) {
    this.insert = firstCome(claims);
    this.due = new DueWork(claims, clock, { name: 'due_at', type: 'date' });
  }

  static async open(database: Database): Promise<RunClaims> {
    const schema = new Schema<RunClaim>({ _id: String, workspace: String }, { strict: false })
      .index({ due_at: 1 }, { sparse: true })
      .index({ closed_at: 1 }, { sparse: true, expireAfterSeconds: KEPT_SECONDS })
      .index({ run_id: 1 }, { sparse: true })
      .index({ adopted: 1 }, { sparse: true, unique: true })
      .index({ input_digest: 1 }, { partialFilterExpression: { is_sending: true } });
    return new RunClaims(await database.bulkCollection('paid_runs', schema), database.clock);
  }

  /** Answers with the claim that stands. */
  async take(claim: RunClaim): Promise<RunClaim> {
    return this.insert({ ...claim, due_at: new Date((await this.clock.now()) + LEASE_MS) });
  }

  readonly noteAnswer = batchWhileBusy(async (claims: RunClaim[]): Promise<void> => {
    await this.claims.bulkWrite(
      claims.map(({ _id, run_id }) => ({
        updateOne: { filter: { _id }, update: { $set: { run_id, is_sending: false } } },
      })),
    );
  });

  readonly close = batchWhileBusy(async (ids: string[]): Promise<void> => {
    await this.claims.updateMany(
      { _id: { $in: ids } },
      { $set: { closed_at: new Date(), is_sending: false }, $unset: { due_at: '' } },
    );
  });

  async renew(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.due.renew({ _id: { $in: ids } }, { forMs: LEASE_MS });
  }

  async reopenClosedSince(instant: number): Promise<void> {
    await this.claims.updateMany(
      { closed_at: { $gte: new Date(instant) } },
      { $set: { due_at: new Date(0) }, $unset: { closed_at: '' } },
    );
  }

  claimedAmong(callIds: string[]): Promise<string[]> {
    return this.claims.distinct('_id', { _id: { $in: callIds } });
  }

  msUntilDue(): Promise<number> {
    return this.due.msUntilDue();
  }

  /** Takes each claim whose holder has died. */
  takeOverOrphans(follow: (claim: RunClaim) => void): Promise<void> {
    return this.due.runOnce(() => ({ forMs: LEASE_MS, set: { is_sending: false } }), follow);
  }

  /** Whether an identical call, claimed before this time, has yet to learn its run's id. */
  async hasTwinInFlight(
    { input_digest, provider, endpoint }: RunClaim,
    by: number,
  ): Promise<boolean> {
    const twin = { input_digest, provider, endpoint, is_sending: true, claimed_at: { $lte: by } };
    return (await this.claims.findOne(twin)) !== null;
  }

  async withoutOwner(runIds: string[]): Promise<string[]> {
    const owned = new Set(await this.claims.distinct('run_id', { run_id: { $in: runIds } }));
    return runIds.filter((id) => !owned.has(id));
  }

  /** Gives the claim this run unless another has it. Answers with the run that the claim then has. */
  async adopt(claim: RunClaim, runId: string): Promise<string | undefined> {
    const withoutRun = { _id: claim._id, run_id: { $exists: false } };
    try {
      await this.claims.updateOne(withoutRun, { $set: { run_id: runId, adopted: runId } });
    } catch (error) {
      if (!isDuplicateKey(error)) throw error;
    }
    return this.runIdOf(claim);
  }

  async runIdOf({ _id }: RunClaim): Promise<string | undefined> {
    return (await this.claims.findOne({ _id }))?.run_id;
  }
}
