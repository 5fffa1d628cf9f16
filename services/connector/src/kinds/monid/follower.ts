import { setTimeout as sleep } from 'node:timers/promises';
import { problem } from '@toolgate/contracts/errors';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import type { ServiceContext } from '@toolgate/service';
import type { OpenConnections, Outcome } from '../../adapter';
import type { Reconciler } from './reconcile';
import { outcomeOfRun } from './result';
import { chargeOf, hasOutcome, hasSucceeded, isFinal, type MonidRun } from './run';
import type { RunClaim } from './run-claims';
import { reachMonid } from './upstream';

const BACKOFF: Backoff = { firstMs: 250, factor: 1.5, longestMs: 10 * SECOND_MS };

/** How often a run that has ended is read before a missing file or charge is accepted. */
const READINGS = 3;
const AWAIT_CHARGE_MS = 10 * MINUTE_MS;

/** Twice as long as Monid lets any run take. */
const LONGEST_RUN_MS = HOUR_MS;

function unknown(why: string): Outcome {
  return { status: 'outcome_unknown', error: problem('outcome_unknown', { why }) };
}

const NOT_LISTED = unknown(
  'No answer came, and Monid’s run list does not show the run. Nothing is charged for it.',
);
const OUT_OF_SIGHT = unknown(
  'The run may have started, and Monid does not say how it went. Its price stays reserved ' +
    'until Monid does. Toolgate will not send it again.',
);

export interface Following {
  context: ServiceContext;
  connections: OpenConnections;
  reconciler: Reconciler;
}

/** Follows one paid run until billing has been told its outcome and its charge. It only reads. */
export class Follower {
  private readings = 0;
  /** What was reported ahead of the charge. */
  private told?: Outcome;
  private endedAt?: number;

  constructor(
    private readonly following: Following,
    private readonly claim: RunClaim,
    /** The error that Monid answered with. It is the outcome unless the run list shows a run. */
    private readonly error?: Outcome,
  ) {}

  /** Answers true once the run is fully reported, and false if the connector stopped first. */
  async follow(answer?: MonidRun): Promise<boolean> {
    const { context, connections } = this.following;
    let run = answer && hasOutcome(answer) ? answer : undefined;
    for (let pauses = 0; !connections.isClosed; pauses += 1) {
      try {
        if (await this.step(run)) return true;
      } catch (err) {
        context.log.debug({ err, call_id: this.claim._id }, 'A paid run will be looked at again');
        await this.tellIfOutOfSight().catch(() => undefined);
      }
      await sleep(backoffMs(BACKOFF, pauses), undefined, { ref: false });
      run = undefined;
    }
    return false;
  }

  /** Without a charge, billing keeps the reservation. */
  async report(outcome: Outcome, charged_micros?: number): Promise<true> {
    const { call, source, approval_id } = this.claim;
    const { status, error, resultJson: body, sentAt: sent_at } = outcome;
    const ending = { at: Date.now(), status, error, sent_at, charged_micros };
    await this.following.context.bus.calls.publish({
      event: { type: 'reported', call, source, approval_id, ...ending },
      body,
    });
    this.told = { status, error };
    return true;
  }

  private async step(known: MonidRun | undefined): Promise<boolean> {
    const { claim, following } = this;
    const now = Date.now();
    if (known) return this.conclude(known);
    if (now > claim.claimed_at + DAY_MS) return this.report(OUT_OF_SIGHT, claim.quoted_micros);

    const { api } = await reachMonid(following.connections, claim.workspace);
    if (claim.run_id === undefined) {
      const finding = await following.reconciler.find(claim, api);
      if (finding === 'none' && this.error) return this.report(this.error, 0);
      if (finding === 'none' && now > claim.answer_by) return this.report(NOT_LISTED, 0);
      if (typeof finding === 'string') return false;
      claim.run_id = finding.runId;
    }
    const run = await api.readRun(claim.run_id);
    return isFinal(run) && this.conclude(run);
  }

  private async conclude(run: MonidRun): Promise<boolean> {
    this.readings += 1;
    this.endedAt ??= Date.now();
    const isLastReading = this.readings >= READINGS;
    const charge = chargeOf(run) ?? this.presumedCharge(run);
    if (charge === undefined && !isLastReading) return false;
    if (charge === undefined && this.told?.status === 'succeeded') return false;

    const { connections } = this.following;
    const { outcome, lacksFile } = await outcomeOfRun(run, async (url, maxBytes) =>
      (await reachMonid(connections, this.claim.workspace)).download(url, maxBytes),
    );
    // Reading a run again renews its links.
    if (lacksFile && !isLastReading) return false;
    await this.report({ ...outcome, sentAt: this.claim.claimed_at }, charge);
    return charge !== undefined;
  }

  /** If Monid goes on stating no charge, a failure is taken as free and a success at its quote. */
  private presumedCharge(run: MonidRun): number | undefined {
    if (!hasSucceeded(run)) return this.readings >= READINGS ? 0 : undefined;
    const isOverdue = Date.now() - (this.endedAt as number) > AWAIT_CHARGE_MS;
    return isOverdue ? this.claim.quoted_micros : undefined;
  }

  private async tellIfOutOfSight(): Promise<void> {
    const { run_id, answer_by } = this.claim;
    const patientUntil = answer_by + (run_id === undefined ? 0 : LONGEST_RUN_MS);
    if (this.told || this.following.connections.isClosed || Date.now() < patientUntil) return;
    await this.report(OUT_OF_SIGHT);
  }
}
