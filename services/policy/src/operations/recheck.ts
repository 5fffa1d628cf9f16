import type { RecordTable } from '@toolgate/bus';
import { endedSince, type CallHeader } from '@toolgate/contracts/calls';
import { problem, type Problem } from '@toolgate/contracts/errors';
import type { ParsedInputOf } from '@toolgate/contracts/operation';
import { AUTONOMY, autonomyId, recheckCall, type AutonomyEnd } from '@toolgate/contracts/policy';
import { eitherRemovedAt } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { attemptOf } from '../attempt-of';
import { decide } from '../decision/decide';
import type { Situation } from '../decision/situation';
import type { Rulebook } from '../rulebook/rulebook';
import { quoteFor } from './quote';

const PERSON_REMOVED = problem('out_of_scope', {
  why: 'The person that this call was made for was removed.',
});

/** The connector knows its connection's health best, and a pause must not hide the checks after it. */
function asIfHealthy(situation: Situation): Situation {
  const { tool } = situation;
  if (tool?.connection.status !== 'failed' && !tool?.connection.paused_until) return situation;
  const connection = { ...tool.connection, status: 'ready', paused_until: undefined } as const;
  return { ...situation, tool: { ...tool, connection } };
}

/** The causes that an agent's own call brings about, as opposed to a person stopping it. */
const ENDS_BY_USE: AutonomyEnd['cause'][] = ['rate', 'arguments', 'failures'];

/** A call that earned autonomy admitted keeps that right when a later call ends the autonomy. */
function keepsAutonomy(records: RecordTable, call: CallHeader): boolean {
  const end = records.get(AUTONOMY, call.workspace, autonomyId(call))?.ended;
  return !!end && ENDS_BY_USE.includes(end.cause) && call.received_at <= Date.parse(end.at);
}

/** Decides a cleared call again for the connector. Its limits and credits were taken the first time. */
export function serveRecheck(context: ServiceContext, rulebook: Rulebook): void {
  const { bus, models } = context;

  async function objectionTo({
    call,
    connection,
    body,
  }: ParsedInputOf<typeof recheckCall>): Promise<Problem | undefined> {
    const argumentsJson = await bus.bodies.readIfKept(body);
    if (argumentsJson === undefined) return problem('unavailable');
    const end = endedSince(models, call, connection);
    if (end) return end;
    if (call.received_at <= eitherRemovedAt(models, call)) return PERSON_REMOVED;

    const situation = asIfHealthy(rulebook.of(call.workspace).situationOf(call, call.tool));
    const attempt = attemptOf(models, call, argumentsJson);
    const waits: string[] = [];
    const verdict = decide(situation, attempt, ({ check, outcome }) => {
      if (outcome === 'wait') waits.push(check);
    });
    if (verdict.verdict === 'refuse') return verdict.error;
    const isLifted = (check: string): boolean => check === 'level' && keepsAutonomy(models, call);
    if (!waits.every(isLifted)) return problem('approval_needed');
    // Billing's other objections would count the call's own reservation against it.
    const { error } = (await quoteFor(context, verdict.situation, attempt.args)) ?? {};
    return error?.code === 'endpoint_paused' ? error : undefined;
  }

  context.serve(recheckCall, async (question) => ({ error: await objectionTo(question) }));
}
