import { newId } from '@toolgate/bus';
import { SIGN_INS, signInId, toolId } from '@toolgate/contracts/connector';
import { clearLookUp } from '@toolgate/contracts/policy';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { Agent } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { decide } from '../decision/decide';
import { trialCall, type Situation } from '../decision/situation';
import type { Limiter } from '../limits/limiter';
import type { GovernedTool } from '../rulebook/governed-tool';
import type { Rulebook } from '../rulebook/rulebook';

/** Ignores the whitelist and the tool's agents: those limit agents, and no agent gets this answer. */
function openToToolgate(governed: GovernedTool): GovernedTool {
  const policy = { ...governed.policy, agents: undefined };
  return {
    ...governed,
    policy,
    isWhitelisted: governed.tool.offered,
    setting: { ...governed.setting, agents: undefined },
    teams: [],
  };
}

/** Puts Toolgate's own reads through the decision, as those of an agent named `toolgate`. */
export function serveLookUps(context: ServiceContext, rulebook: Rulebook, limiter: Limiter): void {
  const { bus, models, serve } = context;

  function situationOf(workspace: string, name: string, person?: string): Situation {
    const rules = rulebook.of(workspace);
    const tool = rules.toolNamed(name);
    return {
      ...rules.situationOf({ agent: SYSTEM.id, person }, name),
      agent: Agent.parse({ id: SYSTEM.id, acts_for: person === undefined ? [] : [person] }),
      teamLacks: [],
      tool: tool?.permission === 'read' ? openToToolgate(tool) : undefined,
      signInOf: (account) =>
        tool && models.get(SIGN_INS, workspace, signInId(tool.connection.id, account)),
    };
  }

  serve(clearLookUp, async ({ tool, person, arguments: given }, { workspace, kind, id }) => {
    const now = Date.now();
    const verdict = decide(situationOf(workspace, tool, person), trialCall(given, now));
    if (verdict.verdict !== 'run' || (await limiter.take(verdict.situation, now))) return {};

    const { connection, upstream_name, fingerprint } = verdict.situation.tool.target;
    const note = { id: newId('note'), workspace, at: now, actor: { kind, id } };
    const target = toolId(connection, upstream_name);
    await bus.calls.publish({
      event: { type: 'noted', action: 'tool.looked_up', target, ...note },
    });
    return { fingerprint };
  });
}
