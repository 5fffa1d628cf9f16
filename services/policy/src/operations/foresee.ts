import { isOthers } from '@toolgate/contracts/connector';
import { found, problem } from '@toolgate/contracts/errors';
import { foreseeTools, type Prospect } from '@toolgate/contracts/trigger';
import { AGENTS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { ACCESS_CHECKS } from '../decision/access';
import { CHECKS_OF_THE_MOMENT } from '../decision/call-checks';
import { emptyCall, type KnownSituation, type Situation } from '../decision/situation';
import { savesWith } from '../decision/this-call';
import { WAIT_CHECKS } from '../decision/waits';
import { reachOf } from '../rulebook/reach';
import type { Rulebook } from '../rulebook/rulebook';

function foresee(situation: Situation, now: number): Pick<Prospect, 'verdict' | 'why'> {
  // The first access checks refuse any situation that is not a known one.
  const known = situation as KnownSituation;
  const attempt = emptyCall(now);
  for (const check of [...ACCESS_CHECKS, ...CHECKS_OF_THE_MOMENT]) {
    const objection = check.objection(known, attempt, {});
    if (objection) return { verdict: 'refuse', why: problem(objection.code, objection).why };
  }
  const reasons = WAIT_CHECKS.flatMap((check) => check.why(known, {}) ?? []);
  return reasons.length > 0 ? { verdict: 'wait', why: reasons.join(' ') } : { verdict: 'run' };
}

/** Serves the reviews of workflows and triggers, whose arguments are not known yet. */
export function serveForesight(context: ServiceContext, rulebook: Rulebook): void {
  context.serve(foreseeTools, ({ agent: id, person, tools }, caller) => {
    const agent = found(context.models.get(AGENTS, caller.workspace, id), `agent "${id}"`);
    const rules = rulebook.of(caller.workspace);
    const names =
      tools ??
      reachOf(rules, agent)
        .filter(({ tool }) => !isOthers(tool.connection, caller))
        .map(({ tool }) => tool.tool.name);
    return names.map((name) => {
      const situation = rules.situationOf({ agent: id, person }, name);
      const prospect = foresee(situation, Date.now());
      const tool = prospect.verdict === 'refuse' ? undefined : situation.tool;
      return {
        tool: name,
        permission: tool?.permission,
        saves_with: tool && savesWith(tool),
        has_rules: !!tool?.rules.length,
        ...prospect,
      };
    });
  });
}
