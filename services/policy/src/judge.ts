import { startProcessing, type Body, type CallItem, type Decider } from '@toolgate/bus';
import { isPaid } from '@toolgate/contracts/billing';
import {
  endedSince,
  type CallHeader,
  type Decided,
  type Decision,
  type ApprovalProof,
  type Requested,
} from '@toolgate/contracts/calls';
import { problem, WAITED_OUT, type Problem } from '@toolgate/contracts/errors';
import { APPROVED_DEADLINE_MS, REQUEST_FRESH_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { AGENTS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { attemptOf } from './attempt-of';
import type { ApprovedDecisions } from './approved-decisions';
import type { AutonomyWatch } from './autonomy/watch';
import { actsFor } from './decision/access';
import { forbiddenFields } from './decision/call-checks';
import { decide, type Verdict } from './decision/decide';
import { autonomyFor, withoutAutonomy } from './decision/earned';
import type { Situation } from './decision/situation';
import type { Limiter } from './limits/limiter';
import type { Rulebook } from './rulebook/rulebook';

interface Judgement {
  decision: Decision;
  /** The call names a person whom the agent may not act for, and who must not be shown it. */
  hasWrongPerson?: boolean;
  keepsArguments: boolean;
}

function unchecked(error: Problem): Judgement {
  return { decision: { verdict: 'refuse', error }, keepsArguments: false };
}

const TOO_LATE = problem('unavailable', { why: 'The call could not be checked in time.' });

function whyOver({ at, cancelled }: ApprovalProof, now: number): Problem | undefined {
  if (cancelled) return problem('cancelled');
  return now > at + APPROVED_DEADLINE_MS ? problem('expired') : undefined;
}

function toDecision(
  verdict: Verdict,
  call: CallHeader,
  situation: Situation,
  { now, settings_sequence }: { now: number; settings_sequence: number },
): Decision {
  if (verdict.verdict === 'refuse') {
    const connection = situation.tool?.connection.id ?? situation.unreadConnection?.id;
    return { verdict: 'refuse', error: verdict.error, connection };
  }
  const { tool, workspace, personId } = verdict.situation;
  const { target, risks, approvers } = tool;
  if (verdict.verdict === 'run') {
    const deadline = call.approved
      ? call.approved.at + APPROVED_DEADLINE_MS
      : call.received_at + tool.connection.timeout_seconds * SECOND_MS;
    return { verdict: 'run', target, deadline, settings_sequence };
  }
  const lapse = personId === undefined ? 'unattended_lapse_seconds' : 'lapse_seconds';
  const expiresAt = now + workspace.approvals[lapse] * SECOND_MS;
  const terms = { revision: tool.connection.revision, risks, approvers, expires_at: expiresAt };
  return { verdict: 'wait', target, ...terms, why: verdict.why };
}

/** Runs the pure decision for calls from the bus, adding the clock and the rate limits. */
export class Judge implements Decider {
  constructor(
    private readonly context: ServiceContext,
    private readonly rulebook: Rulebook,
    private readonly limiter: Limiter,
    private readonly approvedDecisions: ApprovedDecisions,
    private readonly watch: AutonomyWatch,
  ) {}

  isFreeRead({ workspace, tool, settings_sequence }: CallHeader): boolean {
    if (!this.context.models.isCurrent(settings_sequence)) return false;
    const target = this.rulebook.of(workspace).toolNamed(tool)?.target;
    return target?.permission === 'read' && !isPaid(target);
  }

  /** Never fails. */
  async decide({ event, body }: CallItem<Requested>): Promise<CallItem<Decided> | undefined> {
    const { call } = event;
    const span = startProcessing('policy', event.type, call);
    let judgement: Judgement | undefined;
    try {
      judgement = await (call.approved
        ? this.judgeApproved(call, call.approved, body)
        : this.judge(call, body));
    } catch (err) {
      this.context.log.warn({ err, call_id: call.id }, 'A call could not be checked');
      if (!call.approved) judgement = this.tooLate(call);
    }
    span.end({ verdict: judgement?.decision.verdict });
    if (judgement === undefined) return undefined;

    const { decision, hasWrongPerson, keepsArguments } = judgement;
    if (hasWrongPerson) call.person = undefined;
    call.traceparent = span.traceparent;
    return {
      event: { type: 'decided', call, at: Date.now(), decision },
      body: keepsArguments ? body : undefined,
    };
  }

  private tooLate({ workspace, agent, person }: CallHeader): Judgement {
    const people = this.context.models.get(AGENTS, workspace, agent)?.acts_for ?? [];
    const hasWrongPerson = person !== undefined && !people.includes(person);
    return { ...unchecked(TOO_LATE), hasWrongPerson };
  }

  private async judgeApproved(
    call: CallHeader,
    approved: ApprovalProof,
    body: Body | undefined,
  ): Promise<Judgement | undefined> {
    let decision = await this.approvedDecisions.find(call);
    if (decision === undefined) {
      const end = whyOver(approved, Date.now());
      const fresh = end ? unchecked(end) : await this.judge(call, body);
      const { decision: proposed } = fresh;
      if (proposed.verdict === 'refuse' && WAITED_OUT.includes(proposed.error.code))
        return undefined;
      decision = await this.approvedDecisions.settle(call, proposed);
    }
    const holdsPersonalData =
      decision.verdict === 'refuse' && decision.error.code === 'personal_data';
    return { decision, keepsArguments: !holdsPersonalData };
  }

  private async judge(call: CallHeader, body: Body | undefined): Promise<Judgement> {
    const { bus, models } = this.context;
    const argumentsJson = typeof body === 'string' ? body : await bus.bodies.read(body);
    if (!models.isCurrent(call.settings_sequence)) await models.confirm();

    const now = Date.now();
    const settings_sequence = models.sequence;
    const { approved, workspace } = call;
    if (!approved && now - call.received_at > REQUEST_FRESH_MS) return this.tooLate(call);

    const situation = this.rulebook.of(workspace).situationOf(call, call.tool);
    const attempt = attemptOf(models, call, argumentsJson, now);

    let verdict = decide(situation, attempt);
    if (verdict.verdict !== 'refuse') {
      const error = endedSince(models, call, verdict.situation.tool.connection.id);
      if (error) verdict = { verdict: 'refuse', error };
    }
    const earned = verdict.verdict === 'run' && !approved && autonomyFor(verdict.situation);
    if (earned && !(await this.watch.admits(call, earned, attempt))) {
      verdict = decide(withoutAutonomy(situation), attempt);
    }
    if (verdict.verdict !== 'refuse') {
      const reachedLimit = await (verdict.verdict === 'run'
        ? this.limiter.take(verdict.situation, now)
        : this.limiter.peek(verdict.situation, now));
      if (reachedLimit) verdict = decide(situation, { ...attempt, reachedLimit });
    }
    const isRefused = verdict.verdict === 'refuse';
    return {
      decision: toDecision(verdict, call, situation, { now, settings_sequence }),
      hasWrongPerson: isRefused && !actsFor(situation),
      // An earlier check may have refused the call before its personal data was noticed.
      keepsArguments: !isRefused || forbiddenFields(situation, attempt).length === 0,
    };
  }
}
