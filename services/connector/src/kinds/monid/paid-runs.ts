import { randomHex } from '@toolgate/bus';
import { findClaimedRuns, paidEndpointOf } from '@toolgate/contracts/billing';
import { parseExact } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { OpenConnections, Outcome, PaidCalls, PaidJob } from '../../adapter';
import { Follower, type Following } from './follower';
import { Reconciler } from './reconcile';
import { digestInput, parseRun, type MonidRun } from './run';
import { RunClaims, type RunClaim } from './run-claims';

/** A claimant that is slower than this sends nothing, since others may have given the run up. */
const SEND_WITHIN_MS = 10 * SECOND_MS;

/** Sends each paid run at most once, and follows it to its charge through restarts. */
export class PaidRuns implements PaidCalls {
  private readonly held = new Set<string>();
  private readonly following: Following;

  private constructor(
    context: ServiceContext,
    connections: OpenConnections,
    private readonly claims: RunClaims,
  ) {
    this.following = { context, connections, reconciler: new Reconciler(claims) };
  }

  static async open(context: ServiceContext, connections: OpenConnections): Promise<PaidRuns> {
    const claims = await RunClaims.open(context.database);
    const runs = new PaidRuns(context, connections, claims);
    context.every(SECOND_MS, () => claims.renew([...runs.held]));
    context.poll(SECOND_MS, {
      runOnce: () =>
        claims.takeOverOrphans((claim) => {
          if (!runs.held.has(claim._id)) void runs.follow(claim);
        }),
      msUntilDue: () => claims.msUntilDue(),
    });
    context.serve(findClaimedRuns, async ({ call_ids }) => ({
      call_ids: await claims.claimedAmong(call_ids),
    }));
    return runs;
  }

  /** Resolves once the run can be followed without its message, which frees the connection's slot. */
  async send(job: PaidJob): Promise<void> {
    const mine = this.claimFor(job);
    const claim = await job.persist(() => this.claims.take(mine));
    if (claim.token !== mine.token) return;
    this.held.add(claim._id);

    const outcome = await job.end(claim.claimed_at + SEND_WITHIN_MS);
    const answer = outcome.resultJson === undefined ? undefined : parseRun(outcome.resultJson);
    const error = outcome.error?.code === 'upstream_error' ? outcome : undefined;
    if (!answer && !error && outcome.status !== 'outcome_unknown') {
      await job.persist(() => new Follower(this.following, claim).report(outcome, 0));
      return this.close(claim);
    }
    claim.run_id = answer?.runId;
    await job.persist(() => this.claims.noteAnswer(claim));
    void this.follow(claim, answer, error);
  }

  private claimFor(job: PaidJob): RunClaim {
    const { id, workspace } = job.subject.call;
    const endpoint = paidEndpointOf(this.following.context.models, workspace, job.endpointId);
    const now = Date.now();
    return {
      _id: id,
      workspace,
      token: randomHex(16),
      ...job.subject,
      provider: endpoint?.provider,
      endpoint: endpoint?.endpoint,
      input_digest: digestInput(parseExact(job.argumentsJson)),
      quoted_micros: job.quotedMicros,
      claimed_at: now,
      answer_by: now + SEND_WITHIN_MS + job.timeoutMs,
      is_sending: true,
    };
  }

  private async follow(claim: RunClaim, answer?: MonidRun, error?: Outcome): Promise<void> {
    this.held.add(claim._id);
    if (await new Follower(this.following, claim, error).follow(answer)) this.close(claim);
  }

  /** Left open, the claim is only followed once more, which changes nothing. */
  private close({ _id }: RunClaim): void {
    this.claims
      .close(_id)
      .catch(() => undefined)
      .finally(() => this.held.delete(_id));
  }
}
