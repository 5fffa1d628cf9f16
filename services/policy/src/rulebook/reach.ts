import type { ConnectionPolicy } from '@toolgate/contracts/policy';
import { addTo, isNamedIn } from '@toolgate/contracts/primitives';
import type { Agent, Person } from '@toolgate/contracts/workspace';
import { perRecord } from '@toolgate/service';
import { hasAccess, isClosedToAgent } from '../decision/access';
import type { KnownSituation } from '../decision/situation';
import type { GovernedTool } from './governed-tool';
import type { WorkspaceRules } from './workspace-rules';

/** The ids of people, under each name that a scope may have for them. */
function byIdAndRole(people: Person[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const { id, role } of people) {
    for (const name of new Set([id, role])) addTo(index, name, id);
  }
  return index;
}

/**
 * The tools that reach an agent. One that acts for several people is sent what it can use for any
 * of them, and only those within a tool's scope are tried, or the work would be tools times people.
 */
export function reachOf(rules: WorkspaceRules, agent: Agent): KnownSituation[] {
  const people = agent.acts_for.flatMap((id) => rules.personNamed(id) ?? []);
  const withinConnection = perRecord(({ people: scope }: ConnectionPolicy) => {
    const within = scope ? people.filter((person) => isNamedIn(scope, person)) : people;
    return { everyone: within.map(({ id }) => id), named: byIdAndRole(within) };
  });

  function* candidatesFor(tool: GovernedTool): Iterable<string> {
    const { everyone, named } = withinConnection(tool.policy);
    if (tool.setting.people === undefined) yield* everyone;
    else for (const name of tool.setting.people) yield* named.get(name) ?? [];
  }

  return rules.tools().flatMap((tool) => {
    const { name } = tool.tool;
    const { personal_to: person } = tool.connection;
    if (person !== undefined) {
      const situation = rules.situationOf({ agent: agent.id, person }, name);
      return hasAccess(situation) ? situation : [];
    }
    const unattended = rules.situationOf({ agent: agent.id }, name);
    if (agent.acts_for.length === 0) return hasAccess(unattended) ? unattended : [];
    if (isClosedToAgent(unattended)) return [];
    for (const person of candidatesFor(tool)) {
      const situation = rules.situationOf({ agent: agent.id, person }, name);
      if (hasAccess(situation)) return situation;
    }
    return [];
  });
}
