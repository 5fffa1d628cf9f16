import type { CallRequest } from '@toolgate/contracts/calls';
import { isOthers } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import {
  checkAgentCall,
  checkApproval,
  checkCall,
  type CheckOutcome,
  type Explanation,
} from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { AGENTS, FILE_KEY_ORIGIN, personOfCall } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { attemptOf } from '../attempt-of';
import type { AutonomyWatch } from '../autonomy/watch';
import { hasAccess } from '../decision/access';
import { CHECK_NAMES, decide } from '../decision/decide';
import { autonomyFor, withoutAutonomy } from '../decision/earned';
import { trialCall, type Attempt, type Situation } from '../decision/situation';
import type { Limiter } from '../limits/limiter';
import type { Rulebook } from '../rulebook/rulebook';
import { quoteFor } from './quote';

/** An approved call waits out a pause, which must not hide the checks that come after it. */
function afterAnyPause(situation: Situation): Situation {
  const { tool } = situation;
  if (tool === undefined) return situation;
  const connection = { ...tool.connection, paused_until: undefined };
  return { ...situation, tool: { ...tool, connection } };
}

/** Serves the dry runs, which decide a call and have no effect. */
export function serveChecks(
  context: ServiceContext,
  rulebook: Rulebook,
  limiter: Limiter,
  watch: AutonomyWatch,
): void {
  /** A call that departs from its track record would end the grant, and wait. */
  async function afterWatch(
    situation: Situation,
    tool: string,
    attempt: Attempt,
  ): Promise<Situation> {
    if (situation.tool?.grants === undefined) return situation;
    const verdict = decide(situation, attempt);
    const grant = verdict.verdict === 'run' && autonomyFor(verdict.situation);
    if (!grant) return situation;
    const { workspace, agent } = verdict.situation;
    const toolUser = { workspace: workspace.id, agent: agent.id, tool };
    return (await watch.wouldAdmit(toolUser, grant, attempt))
      ? situation
      : withoutAutonomy(situation);
  }

  async function explain(
    caller: Caller,
    agentId: string,
    { tool, on_behalf_of, arguments: given = {} }: CallRequest,
  ): Promise<Explanation> {
    const { workspace } = caller;
    const agent = found(context.models.get(AGENTS, workspace, agentId), `agent "${agentId}"`);
    const person = personOfCall(agent, on_behalf_of);
    const situation = rulebook.of(workspace).situationOf({ agent: agentId, person }, tool);
    if (situation.tool && isOthers(situation.tool.connection, caller)) situation.tool = undefined;
    const now = Date.now();
    const reachedLimit = hasAccess(situation) ? await limiter.peek(situation, now) : undefined;

    const checks: CheckOutcome[] = [];
    const key_origin = caller.kind === 'agent' ? (caller.key_origin ?? FILE_KEY_ORIGIN) : 'no_key';
    const attempt: Attempt = { ...trialCall(given, now), reachedLimit, key_origin };
    const watched = await afterWatch(situation, tool, attempt);
    const verdict = decide(watched, attempt, (outcome) => checks.push(outcome));
    for (const check of CHECK_NAMES.slice(checks.length)) {
      checks.push({ check, outcome: 'not_reached' });
    }
    if (verdict.verdict === 'refuse') return { verdict: 'refuse', checks, error: verdict.error };

    const quote = await quoteFor(context, verdict.situation, given);
    if (quote === undefined) return { verdict: verdict.verdict, checks };
    const outcome = quote.error ? 'refuse' : 'pass';
    checks.push({ check: 'price', outcome, setting: 'monid', why: quote.error?.why });
    return { verdict: quote.error ? 'refuse' : verdict.verdict, checks, ...quote };
  }

  context.serve(checkCall, (request, caller) => explain(caller, caller.id, request));
  context.serve(checkAgentCall, (request, caller) => explain(caller, request.id, request));

  // No limit is looked up, since an approved call waits those out too.
  context.serve(checkApproval, async ({ call, approved, arguments: given }, { workspace }) => {
    const situation = afterAnyPause(rulebook.of(workspace).situationOf(call, call.tool));
    const attempt = attemptOf(context.models, { ...call, approved }, stringifyExact(given));
    const verdict = decide(situation, attempt);
    if (verdict.verdict === 'refuse') return { error: verdict.error };
    return (await quoteFor(context, verdict.situation, given)) ?? {};
  });
}
