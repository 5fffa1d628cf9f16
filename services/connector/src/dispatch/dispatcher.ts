import type { Body } from '@toolgate/bus';
import type { CallHeader, Decided, Run } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { waitAtMost, type ServiceContext } from '@toolgate/service';
import {
  callerOf,
  type Outcome,
  type PaidCalls,
  type Reservation,
  type SlotOutcome,
} from '../adapter';
import type { Link } from '../open-connections/link';
import type { Worker } from '../open-connections/worker';
import type { Claims } from './claims';
import type { ClearanceGuard } from './clearance-guard';
import { accountOf, isPastDeadline, type Job } from './job';
import { unsent, withoutLink } from './outcome';
import { persistWhileOpen, type Persist } from './persist';
import { Sender } from './sender';
import { Settler, type End } from './settler';

/** Leaves the call on the bus, for whichever replica serves the group next. */
class WorkerClosedError extends Error {}

/** Takes each cleared call through its waits, any of which ends early if the call is stopped. */
export class Dispatcher {
  private readonly persist: Persist;
  private readonly sender: Sender;
  private readonly settler: Settler;

  constructor(
    private readonly context: ServiceContext,
    private readonly worker: Worker,
    private readonly guard: ClearanceGuard,
    claims: Claims,
    paid?: PaidCalls,
  ) {
    this.persist = persistWhileOpen(worker, context.log);
    this.sender = new Sender(context, guard, this.persist);
    this.settler = new Settler(context, this.persist, claims, paid);
  }

  async dispatch(
    call: CallHeader,
    run: Run,
    body: Body | undefined,
    isRedelivered: boolean,
  ): Promise<void> {
    const { models } = this.context;
    const { target, deadline, quoted_micros, settings_sequence: clearedAt = 0 } = run;
    if (!models.isCurrent(Math.max(call.settings_sequence, clearedAt)))
      await this.persist(models.confirm);

    const job: Job = { call, body, isRedelivered, target, deadline, quoted_micros, clearedAt };
    if (!this.guard.isClear(job)) await this.guard.check(job);
    const link = this.worker.linkTo({ workspace: call.workspace, id: target.connection });
    if (job.refusal || link === undefined) return this.endUnsent(job, run, link);

    const turn = link.slots.take(deadline, job);
    const slot = typeof turn === 'string' ? turn : await this.queue(link, job, turn);
    if (slot === 'left') return this.endUnsent(job, run, link);
    if (slot !== 'taken') {
      return this.settle(job, () => unsent(slot === 'busy' ? 'connection_busy' : 'expired'));
    }
    try {
      if (link.upstream === undefined) {
        await this.guard.during(job, waitAtMost(deadline - Date.now(), link.tried()));
      }
      if (link.upstream === undefined) return await this.endUnsent(job, run, link);
      const obstacle = await this.prepare(link, job);
      await this.settle(job, () => job.refusal ?? obstacle ?? this.sender.send(link, job));
    } finally {
      job.reservation?.release();
      link.slots.release();
    }
  }

  private async queue(link: Link, job: Job, turn: Promise<SlotOutcome>): Promise<SlotOutcome> {
    await this.guard.during(job, turn);
    link.slots.leave(job);
    return turn;
  }

  /** Does all the waiting that comes before the claim, or says why the call cannot leave. */
  private async prepare(link: Link, job: Job): Promise<Outcome | undefined> {
    const { guard } = this;
    const mayWait = link.accounts !== undefined || link.retryAfter.hasAny;
    const obstacle = mayWait ? await guard.during(job, awaitServer(link, job)) : undefined;
    // A call that is stopped must not open a session, which might end somebody else's.
    if (!guard.isClear(job)) await guard.check(job);
    if (job.refusal || obstacle) return obstacle;

    job.reservedOn = link.upstream;
    job.reservation = link.upstream?.reserve?.({
      account: accountOf(link, job),
      caller: callerOf(this.context.models, job.call, job.target.connection),
    });
    if (job.reservation?.opening === undefined) return undefined;
    const failure = await guard.during(job, awaitSession(job.reservation, job));
    await guard.check(job);
    return failure;
  }

  /**
   * For a call that is refused, or has no link to leave by. One that was cleared just before its
   * connection moved to the other worker group follows it, unless it was queued for a set-up that is gone.
   */
  private async endUnsent(job: Job, run: Run, link: Link | undefined): Promise<void> {
    await this.guard.check(job);
    const { call, target, body, refusal } = job;
    const worker_group = this.worker.movedTo(
      { workspace: call.workspace, id: target.connection },
      link?.revision,
    );
    const at = Date.now();
    if (refusal || worker_group === undefined || isPastDeadline(job, at)) {
      return this.settle(job, () => refusal ?? withoutLink(link));
    }
    const decision = { ...run, target: { ...target, worker_group } };
    const event: Decided = { type: 'decided', call, at, decision };
    return this.persist(() => this.context.bus.calls.publish({ event, body }));
  }

  private settle(job: Job, end: End): Promise<void> {
    if (this.worker.isClosed) throw new WorkerClosedError('The connector is stopping.');
    return this.settler.settle(job, end);
  }
}

/** Waits out a Retry-After and the renewal of a token, or says why the call cannot leave. */
async function awaitServer(link: Link, job: Job): Promise<Outcome | undefined> {
  const account = accountOf(link, job);
  const waitMs = link.retryAfter.msLeft(account, Date.now());
  if (waitMs > 0 && Date.now() + waitMs >= job.deadline) {
    const why = 'The service has asked to be left alone for a while.';
    return unsent('rate_limited', { why, retry_after_seconds: Math.ceil(waitMs / SECOND_MS) });
  }
  if (waitMs > 0) await link.wait(waitMs);
  try {
    await link.accounts?.tokenOf(account);
    return undefined;
  } catch (error) {
    const cause = error instanceof ToolgateError ? error.problem : undefined;
    if (cause?.code === 'sign_in_needed') return unsent(cause.code, cause);
    return unsent('connection_down', {
      why: `The sign-in could not be renewed. ${cause?.why ?? ''}`,
    });
  }
}

/** Waits for the call's session to open, or says why the call cannot leave. */
async function awaitSession(
  { opening }: Reservation,
  { deadline }: Job,
): Promise<Outcome | undefined> {
  const outcome = await waitAtMost(deadline - Date.now(), opening);
  if (outcome === undefined) return unsent('expired');
  if (outcome === 'tried') return undefined;
  const why = 'Toolgate has as many sessions open as it may, and each of them has a call running.';
  return unsent('connection_busy', { why });
}
