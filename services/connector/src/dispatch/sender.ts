import { startToolCall, type RecordTable } from '@toolgate/bus';
import type { CallHeader } from '@toolgate/contracts/calls';
import {
  accountFor,
  CONNECTIONS,
  SECRETS,
  SIGN_INS,
  signInId,
  toolId,
  TOOLS,
} from '@toolgate/contracts/connector';
import { problem } from '@toolgate/contracts/errors';
import { definitionOf, type ServiceContext } from '@toolgate/service';
import { free } from '@toolgate/text';
import type { Outcome, UpstreamAnswer, UpstreamCall } from '../adapter';
import type { Link } from '../open-connections/link';
import type { ToolDefinition } from '../tool/definition';
import type { ClearanceGuard } from './clearance-guard';
import { accountOf, isPastDeadline, isSentOnce, timeoutMsOf, type Job } from './job';
import { outcomeOf, unsent, withoutLink } from './outcome';
import type { Persist } from './persist';
import { progressRelay } from './progress';

const REOPENED = {
  why: 'The connection was opened anew while this call waited for its session.',
  next_step: 'Call again.',
};

/**
 * Why an approved call might now reach another account than it was approved for. A secret must be
 * unchanged since the proposal, as nothing shows whose it is. A sign-in, whose account the approver
 * sees, must be unchanged since the approval.
 */
function whyCredentialsDiffer(
  records: RecordTable,
  { place: { workspace, id }, credentials }: Pick<Link, 'place' | 'credentials'>,
  { approved, received_at }: CallHeader,
): string | undefined {
  if (approved === undefined) return undefined;
  for (const name of credentials?.wanted ?? []) {
    const secret = records.get(SECRETS, workspace, name);
    if (secret && Date.parse(secret.set_at) > received_at) {
      return `The secret "${name}" changed after the call was proposed, and may open another account.`;
    }
  }
  const connection = records.get(CONNECTIONS, workspace, id);
  const account = connection && accountFor(connection, approved.by);
  const signIn = account && records.get(SIGN_INS, workspace, signInId(id, account));
  if (!signIn || Date.parse(signIn.linked_at) <= approved.at) return undefined;
  return `Somebody signed in to ${id} after the call was approved, perhaps as another account.`;
}

/** Makes the last checks of a call, and hands it to its server. */
export class Sender {
  constructor(
    private readonly context: ServiceContext,
    private readonly guard: ClearanceGuard,
    private readonly persist: Persist,
  ) {}

  async send(link: Link, job: Job): Promise<Outcome> {
    const { bus, models } = this.context;
    const { call, target, body } = job;
    const argumentsJson =
      typeof body === 'string' ? body : await this.persist(() => bus.bodies.readToPassOn(body));
    if (argumentsJson === undefined) return unsent('unavailable');

    // Nothing may be awaited between this check and the sending.
    if (!this.guard.isClear(job)) await this.guard.mayLeave(job);
    if (job.refusal) return job.refusal;
    const sentAt = Date.now();
    const tool = models.get(TOOLS, call.workspace, toolId(target.connection, target.upstream_name));
    if (isPastDeadline(job, sentAt)) return unsent('expired');
    if (link.upstream === undefined) return withoutLink(link);
    // The link was reopened since the session was reserved. The call would lose that session, or
    // run in a shared one.
    if (link.upstream.reserve && link.upstream !== job.reservedOn) {
      return unsent('connection_down', REOPENED);
    }
    if (!tool?.offered) return unsent('unknown_tool');
    if (tool.fingerprint !== target.fingerprint) return unsent('tool_held');
    if (call.approved && call.approved.revision !== link.revision) return unsent('approval_void');
    const why = whyCredentialsDiffer(models, link, call);
    if (why !== undefined) return unsent('approval_void', { why });

    const connection = models.get(CONNECTIONS, call.workspace, target.connection);
    const span = startToolCall(target.upstream_name, connection?.kind === 'mcp', call);
    const request: UpstreamCall = {
      id: call.id,
      workspace: call.workspace,
      account: accountOf(link, job),
      reservation: job.reservation,
      definition: definitionOf(tool) as ToolDefinition,
      argumentsJson,
      traceparent: span.traceparent,
      tracestate: span.tracestate,
      timeoutMs: timeoutMsOf(models, job),
      mayCancel: !isSentOnce(job),
      mayLeave: () => this.guard.mayLeave(job),
      onProgress: call.wants_progress && progressRelay(bus, call.id),
    };
    const retryUntil = isSentOnce(job) ? 0 : Math.min(job.deadline, sentAt + request.timeoutMs);
    const answer = await link.call(link.upstream, request, retryUntil);
    if (typeof argumentsJson !== 'string') free(argumentsJson);
    const outcome = this.conclude(link, job, answer, sentAt);
    span.end({ status: outcome.status, code: outcome.error?.code });
    return outcome;
  }

  private conclude(link: Link, job: Job, answer: UpstreamAnswer, sentAt: number): Outcome {
    if (answer.kind === 'not_sent' && job.refusal) return job.refusal;
    const { call, target } = job;
    const outcome = outcomeOf(answer, target.permission !== 'read');
    // The promises that carried it are old by now, and would keep it until a full collection.
    if (answer.kind === 'result') answer.resultJson = '';
    const isLockedOut = answer.kind === 'rejected' && answer.httpStatus === 401;
    if (isLockedOut && link.accounts?.isActive(accountOf(link, job)) === false) {
      outcome.error = problem('sign_in_needed');
    }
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
}
