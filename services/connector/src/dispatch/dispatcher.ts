import { setTimeout as sleep } from 'node:timers/promises';
import { randomHex, startToolCall, type Body } from '@toolgate/bus';
import {
  CONNECTIONS,
  keyOf,
  parseExact,
  problem,
  SECOND_MS,
  ToolgateError,
  toolId,
  TOOLS,
  type CallHeader,
  type Decided,
  type Finished,
  type Run,
  type Source,
  type Tool,
} from '@toolgate/contracts';
import { perRecord, waitAtMost, type ServiceContext } from '@toolgate/service';
import type { Lane } from '../connection/lane';
import type { Link } from '../connection/link';
import { callerOf } from '../session/caller';
import type { Reservation, ToolDefinition, UpstreamCall } from '../upstream/upstream';
import type { PaidRuns } from '../monid/paid-runs';
import type { Cancellations } from './cancellations';
import type { Claim, Claims } from './claims';
import { ofRepeatedRead, outcomeOf, unsent, type Outcome } from './outcome';
import { progressRelay } from './progress';

const RETRY_MS = 500;

/** Time for a claimant to publish an outcome after its server's time is up. */
const CLAIM_GRACE_MS = 5 * SECOND_MS;

const definitionOf = perRecord((tool: Tool) => parseExact(tool.definition_json) as ToolDefinition);

interface Job extends Pick<Run, 'target' | 'deadline' | 'quoted_micros'> {
  call: CallHeader;
  body?: Body;
  isRedelivered: boolean;
  reservation?: Reservation;
}

/** Any other call is a free read, which may be repeated. */
function isSentOnce({ call, target }: Job): boolean {
  return target.permission !== 'read' || call.grant !== undefined;
}

function accountOf({ accounts }: Link, { call }: Job): string | undefined {
  return accounts?.of(call.grant?.by ?? call.person);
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

/** Leaves the call on the bus, for whichever replica serves the lane next. */
class LaneClosedError extends Error {}

/** Sends cleared calls, each change at most once, and publishes how they ended. */
export class Dispatcher {
  constructor(
    private readonly context: ServiceContext,
    private readonly lane: Lane,
    private readonly claims: Claims,
    private readonly cancellations: Cancellations,
    private readonly paid?: PaidRuns,
  ) {}

  async dispatch(
    call: CallHeader,
    run: Run,
    body: Body | undefined,
    isRedelivered: boolean,
  ): Promise<void> {
    const { models } = this.context;
    if (!models.isCurrent(call.stamp)) await this.persist(models.confirm);

    const job: Job = {
      call,
      body,
      isRedelivered,
      target: run.target,
      deadline: run.deadline,
      quoted_micros: run.quoted_micros,
    };
    const link = this.lane.linkTo({ workspace: call.workspace, id: run.target.connection });
    if (link === undefined) return this.endWithoutLink(job, run);

    const slot = await link.slots.take(run.deadline);
    if (slot !== 'taken') {
      return this.settle(job, () => unsent(slot === 'busy' ? 'connection_busy' : 'expired'));
    }
    try {
      if (link.upstream === undefined) await waitAtMost(run.deadline - Date.now(), link.tried());
      if (link.upstream === undefined) return await this.endWithoutLink(job, run);
      const mustPrepare = link.accounts !== undefined || link.quiet.isAskedFor;
      let obstacle = mustPrepare ? await this.prepare(link, job) : undefined;
      if (obstacle === undefined) job.reservation = this.reserve(link, job);
      if (job.reservation?.opening) obstacle = await awaitSession(job.reservation, job);
      await this.settle(job, () => obstacle ?? this.send(link, job));
    } finally {
      job.reservation?.release();
      link.slots.release();
    }
  }

  /** A call that was cleared just before its connection moved to the other lane follows it. */
  private endWithoutLink(job: Job, run: Run): Promise<void> {
    const { call, target, body } = job;
    const lane = this.lane.movedTo({ workspace: call.workspace, id: target.connection });
    const at = Date.now();
    if (lane === undefined || at >= job.deadline) {
      return this.settle(job, () => unsent('connection_down'));
    }
    const decision = { ...run, target: { ...target, lane } };
    const event: Decided = { type: 'decided', call, at, decision };
    return this.persist(() => this.context.bus.calls.publish({ event, body }));
  }

  private reserve(link: Link, job: Job): Reservation | undefined {
    return link.upstream?.reserve?.({
      account: accountOf(link, job),
      caller: callerOf(this.context.models, job.call, job.target.connection),
    });
  }

  /** Waits out a Retry-After and the renewal of a token, or says why the call cannot leave. */
  private async prepare(link: Link, job: Job): Promise<Outcome | undefined> {
    const account = accountOf(link, job);
    const quietMs = link.quiet.msLeft(account, Date.now());
    if (quietMs > 0 && Date.now() + quietMs >= job.deadline) {
      const why = 'The service has asked to be left alone for a while.';
      return unsent('rate_limited', { why, retry_after_seconds: Math.ceil(quietMs / SECOND_MS) });
    }
    if (quietMs > 0) await link.wait(quietMs);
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

  /**
   * Even "nothing ran" is said of a change only under its claim: this may be a second delivery of
   * a call that another replica has sent.
   */
  private async settle(job: Job, end: () => Outcome | Promise<Outcome>): Promise<void> {
    if (this.lane.isClosed) throw new LaneClosedError('The connector is stopping.');
    const { call, target } = job;
    const needsClaim = isSentOnce(job);
    const subject = {
      call: keyOf(call),
      source: { connection: target.connection, badge: target.badge } satisfies Source,
      approval_id: call.grant?.approval_id,
    };
    if (this.paid && job.quoted_micros !== undefined) {
      return this.paid.send({
        subject,
        endpointId: target.upstream_name,
        argumentsJson: (await this.fetch(job.body)) ?? '{}',
        quotedMicros: job.quoted_micros,
        timeoutMs: this.timeoutMsOf(job),
        persist: (step) => this.persist(step),
        end(sendBy) {
          job.deadline = Math.min(job.deadline, sendBy);
          return end();
        },
      });
    }
    if (needsClaim && !(await this.claim(job, subject))) return;

    const outcome = await end();
    const { status, error, resultJson, sentAt, isSessionRestarted } =
      job.isRedelivered && !needsClaim ? ofRepeatedRead(outcome) : outcome;
    const at = Date.now();
    const event: Finished = {
      type: 'finished',
      call: subject.call,
      source: subject.source,
      approval_id: subject.approval_id,
      at,
      status,
      error,
      sent_at: sentAt,
      session_restarted: isSessionRestarted || undefined,
    };
    await this.persist(() => this.context.bus.calls.publish({ event, body: resultJson }));
    if (needsClaim) this.claims.closeSoon(call.id);
  }

  private claim(
    job: Job,
    subject: Pick<Claim, 'call' | 'source' | 'approval_id'>,
  ): Promise<boolean> {
    const { id, workspace } = job.call;
    const token = randomHex(16);
    return this.persist(() => {
      const dueAt = new Date(Date.now() + this.timeoutMsOf(job) + CLAIM_GRACE_MS);
      return this.claims.take({ _id: id, workspace, token, ...subject, due_at: dueAt });
    });
  }

  private async send(link: Link, job: Job): Promise<Outcome> {
    const { call, target, body } = job;
    const argumentsJson = typeof body === 'string' ? body : await this.fetch(body);
    if (argumentsJson === undefined) return unsent('unavailable');

    const sentAt = Date.now();
    const id = toolId(target.connection, target.upstream_name);
    const tool = this.context.models.get(TOOLS, call.workspace, id);
    if (this.cancellations.covers(call)) return unsent('cancelled');
    if (sentAt >= job.deadline) return unsent('expired');
    if (link.upstream === undefined) return unsent('connection_down');
    if (!tool?.offered) return unsent('unknown_tool');
    if (tool.fingerprint !== target.fingerprint) return unsent('tool_held');
    if (call.grant && call.grant.revision !== link.revision) return unsent('approval_void');

    const connection = this.context.models.get(CONNECTIONS, call.workspace, target.connection);
    const span = startToolCall(target.upstream_name, connection?.kind === 'mcp', call);
    const request: UpstreamCall = {
      id: call.id,
      workspace: call.workspace,
      account: accountOf(link, job),
      reservation: job.reservation,
      definition: definitionOf(tool),
      argumentsJson,
      traceparent: span.traceparent,
      tracestate: span.tracestate,
      timeoutMs: (connection?.timeout_seconds ?? 0) * SECOND_MS,
      mayCancel: !isSentOnce(job),
      onProgress: call.wants_progress && progressRelay(this.context.bus, call.id),
    };
    const retryUntil = isSentOnce(job) ? 0 : Math.min(job.deadline, sentAt + request.timeoutMs);
    const answer = await link.call(link.upstream, request, retryUntil);
    const outcome = outcomeOf(answer, target.permission !== 'read');
    const isLockedOut = answer.kind === 'rejected' && answer.httpStatus === 401;
    if (isLockedOut && link.accounts?.isActive(request.account) === false) {
      outcome.error = problem('sign_in_needed');
    }
    span.end({ status: outcome.status, code: outcome.error?.code });
    if (answer.kind !== 'not_sent') {
      outcome.sentAt = sentAt;
      outcome.isSessionRestarted = job.reservation?.takeRestart();
    }
    if (answer.kind !== 'result') {
      this.context.log.warn(
        { call_id: call.id, connection: target.connection, code: outcome.error?.code },
        'A call failed',
      );
    }
    return outcome;
  }

  private fetch(body: Body | undefined): Promise<string | undefined> {
    return this.persist(() => this.context.bus.bodies.readIfKept(body));
  }

  private timeoutMsOf({ call, target }: Job): number {
    const connection = this.context.models.get(CONNECTIONS, call.workspace, target.connection);
    return (connection?.timeout_seconds ?? 0) * SECOND_MS;
  }

  /** Waits out an outage in place, since handing the message back would repeat its other calls. */
  private async persist<Result>(step: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await step();
      } catch (err) {
        if (this.lane.isClosed) throw err;
        this.context.log.debug({ err }, 'A step of a call will be tried again');
        await sleep(RETRY_MS);
      }
    }
  }
}
