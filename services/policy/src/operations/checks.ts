import {
  AGENTS,
  checkAgentCall,
  checkCall,
  FILE_CUSTODY,
  found,
  isOthers,
  personOfCall,
  quoteCall,
  stringifyExact,
  SYSTEM,
  type Caller,
  type CallRequest,
  type CheckOutcome,
  type Explanation,
  type JsonObject,
} from '@toolgate/contracts';
import type { ServiceContext } from '@toolgate/service';
import { hasAccess } from '../decision/access';
import { CHECK_NAMES, decide } from '../decision/decide';
import type { Attempt } from '../decision/situation';
import type { Limiter } from '../limits/limiter';
import type { Rulebook } from '../rulebook/rulebook';

export function serveChecks(context: ServiceContext, rulebook: Rulebook, limiter: Limiter): void {
  async function explain(
    caller: Caller,
    agentId: string,
    request: CallRequest,
  ): Promise<Explanation> {
    const { workspace } = caller;
    const agent = found(context.models.get(AGENTS, workspace, agentId), `agent "${agentId}"`);
    const person = personOfCall(agent, request.on_behalf_of);
    const situation = rulebook.of(workspace).situationOf({ agent: agentId, person }, request.tool);
    if (situation.tool && isOthers(situation.tool.connection, caller)) situation.tool = undefined;
    const now = Date.now();
    const reachedLimit = hasAccess(situation) ? await limiter.peek(situation, now) : undefined;

    // Read back from text, as a real call's arguments are.
    const argumentsJson = stringifyExact(request.arguments ?? {});
    const args = JSON.parse(argumentsJson) as JsonObject;
    const checks: CheckOutcome[] = [];
    const custody = caller.kind === 'agent' ? (caller.custody ?? FILE_CUSTODY) : 'no_key';
    const attempt: Attempt = { args, argumentsJson, now, reachedLimit, custody };
    const verdict = decide(situation, attempt, (outcome) => checks.push(outcome));
    for (const check of CHECK_NAMES.slice(checks.length)) {
      checks.push({ check, outcome: 'not_reached' });
    }
    const error = verdict.verdict === 'refuse' ? verdict.error : undefined;
    const paid = situation.tool?.paid;
    if (error || !paid) return { verdict: verdict.verdict, checks, error };

    const asked = { agent: agentId, endpoint_id: paid.id, arguments: request.arguments ?? {} };
    const quote = await context.ask(quoteCall, { ...SYSTEM, workspace }, asked);
    const outcome = quote.error ? 'refuse' : 'pass';
    checks.push({ check: 'price', outcome, setting: 'monid', why: quote.error?.why });
    return { verdict: quote.error ? 'refuse' : verdict.verdict, checks, ...quote };
  }

  context.serve(checkCall, (request, caller) => explain(caller, caller.id, request));
  context.serve(checkAgentCall, (request, caller) => explain(caller, request.id, request));
}
