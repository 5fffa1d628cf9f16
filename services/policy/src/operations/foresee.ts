import { isOthers } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { foreseeTools, type Prospect } from '@toolgate/contracts/policy';
import { AGENTS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { decideAhead } from '../decision/decide';
import type { Situation } from '../decision/situation';
import { savesWith } from '../decision/this-call';
import { reachOf } from '../rulebook/reach';
import type { Rulebook } from '../rulebook/rulebook';

function foresee(situation: Situation, now: number): Pick<Prospect, 'verdict' | 'why'> {
  const outcome = decideAhead(situation, now);
  const { verdict } = outcome;
  if (verdict === 'run') return { verdict };
  return { verdict, why: verdict === 'wait' ? outcome.why : outcome.error.why };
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
