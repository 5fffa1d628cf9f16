import { howToSignIn } from '@toolgate/wording';
import { accessCheck, type Objection } from './check';
import { listHas } from './list-has';
import type { KnownSituation, Situation } from './situation';

const MAX_NAMED = 5;

const agentIsOn = accessCheck({
  name: 'agent_on',
  codes: ['agent_off'],
  setting: ({ agent }: Situation) => `agents.${agent?.id}.enabled`,
  objection({ workspace, agent, teamLacks }: Situation) {
    const code = 'agent_off';
    if (!workspace || !agent) return { code, setting: 'agents', why: 'This agent was removed.' };
    if (workspace.agents_stopped) {
      const why = 'Every agent of this workspace is stopped.';
      return { code, setting: 'workspace.agents_stopped', why };
    }
    if (!agent.enabled) return { code };
    if (teamLacks.length === 0) return undefined;
    return {
      code,
      setting: `teams.${agent.team}.needs`,
      why: `This agent is off until its team has ${teamLacks.slice(0, MAX_NAMED).join(', ')}.`,
      next_step: 'Ask an owner or admin to connect what the team needs.',
    };
  },
});

const toolIsWhitelisted = accessCheck({
  name: 'whitelisted',
  codes: ['sign_in_needed', 'connection_down', 'not_available', 'unknown_tool'],
  setting: ({ tool }: Situation) => tool?.settingOf('enabled') ?? 'connections',
  objection({ tool, unreadConnection, isUnofferedEndpoint }: Situation) {
    if (unreadConnection?.status === 'awaiting_sign_in') {
      const { id } = unreadConnection;
      const next_step = `Ask your person to have it signed in to: ${howToSignIn(id)}`;
      return { code: 'sign_in_needed', setting: `connections.${id}.sign_in`, next_step };
    }
    if (unreadConnection) {
      return { code: 'connection_down', setting: `connections.${unreadConnection.id}` };
    }
    if (tool?.isWhitelisted) return undefined;
    if (isUnofferedEndpoint) return { code: 'not_available', setting: 'monid' };
    return { code: 'unknown_tool' };
  },
});

const toolIsReviewed = accessCheck({
  name: 'reviewed',
  codes: ['tool_held'],
  setting: ({ tool }) => `connections.${tool.connection.id}.tools.${tool.tool.upstream_name}`,
  objection: ({ tool }) => (tool.isHeld ? { code: 'tool_held' } : undefined),
});

const toolIsAvailable = accessCheck({
  name: 'available',
  codes: ['not_available'],
  setting: () => 'workspace.plan',
  objection({ tool }) {
    if (tool.locked === undefined) return undefined;
    const setting = tool.isMarkedUnavailable ? tool.settingOf('available') : 'workspace.plan';
    return { code: 'not_available', setting, why: `This tool is not available. ${tool.locked}` };
  },
});

function outOfScope(setting: string, why: string): Objection<'out_of_scope'> {
  return { code: 'out_of_scope', setting, why };
}

/** How a tool reaches an agent, if it does. */
export function routeTo(situation: KnownSituation): 'team' | 'agent' | 'workspace' | undefined {
  const { agent, tool } = situation;
  if (agent.team !== undefined && tool.teams.includes(agent.team)) return 'team';
  if (tool.paid && agent.paid_tools?.some((id) => id === tool.paid?.id)) return 'agent';
  const { agents } = tool.setting;
  if (agents !== undefined) return listHas(agents, agent.id) ? 'agent' : undefined;
  return tool.teams.length > 0 ? undefined : 'workspace';
}

const agentIsInScope = accessCheck({
  name: 'agent_in_scope',
  codes: ['out_of_scope'],
  setting: ({ tool }) => tool.settingOf('agents'),
  objection(situation) {
    const { agent, tool } = situation;
    if (tool.policy.agents && !listHas(tool.policy.agents, agent.id)) {
      const setting = `connections.${tool.connection.id}.agents`;
      return outOfScope(setting, 'This agent may not use this connection.');
    }
    if (routeTo(situation) === undefined) {
      const setting = tool.setting.agents
        ? tool.settingOf('agents')
        : `teams.${tool.teams[0]}.needs`;
      return outOfScope(setting, 'This tool is kept for other agents.');
    }
    if (agent.permissions && !agent.permissions.includes(tool.permission)) {
      const why = `This tool needs the ${tool.permission} permission, which this agent was not given.`;
      const objection = outOfScope(`agents.${agent.id}.permissions`, why);
      if (!agent.connected_app) return objection;
      return { ...objection, next_step: 'Ask your person to connect again, and to tick it.' };
    }
    if (agent.scoped && !listHas(agent.tools, tool.tool.name)) {
      return outOfScope(`agents.${agent.id}.tools`, 'This tool is not ticked for this agent.');
    }
    return undefined;
  },
});

function leavesOut(people: string[] | undefined, { person }: Situation): boolean {
  if (people === undefined) return false;
  return person === undefined || !(listHas(people, person.id) || listHas(people, person.role));
}

/** Whether the agent may act for the person that the call names. */
export function actsFor({ agent, person }: Situation): boolean {
  return agent !== undefined && person !== undefined && listHas(agent.acts_for, person.id);
}

const personIsInScope = accessCheck({
  name: 'person_in_scope',
  codes: ['out_of_scope'],
  setting: ({ tool }) => tool.settingOf('people'),
  objection(situation) {
    const { agent, tool, personId } = situation;
    if (personId === undefined && agent.acts_for.length > 0) {
      return {
        ...outOfScope(`agents.${agent.id}.acts_for`, 'This agent acts for several people.'),
        next_step: 'Name one of them in on_behalf_of.',
      };
    }
    if (personId !== undefined && !actsFor(situation)) {
      return outOfScope(`agents.${agent.id}.acts_for`, `This agent may not act for ${personId}.`);
    }
    const who = personId ?? 'Unattended work';
    if (leavesOut(tool.policy.people, situation)) {
      const setting = `connections.${tool.connection.id}.people`;
      return outOfScope(setting, `${who} may not use this connection.`);
    }
    if (leavesOut(tool.setting.people, situation)) {
      return outOfScope(tool.settingOf('people'), `${who} may not use this tool.`);
    }
    return undefined;
  },
});

export function personalSetting({ personId, tool }: KnownSituation): string {
  return `people.${personId}.modes.${tool.tool.name}`;
}

const toolIsNotBlocked = accessCheck({
  name: 'not_blocked',
  codes: ['blocked'],
  setting: ({ tool }) => tool.settingOf('mode'),
  objection(situation) {
    const { tool, personalMode, personId } = situation;
    const code = 'blocked';
    if (tool.mode === 'blocked') return { code };
    if (personalMode !== 'blocked') return undefined;
    const why = `${personId} has blocked this tool for the agents that act for them.`;
    return { code, setting: personalSetting(situation), why };
  },
});

/** The first two refuse a situation whose workspace, agent or tool is missing. */
export const ACCESS_CHECKS = [
  agentIsOn,
  toolIsWhitelisted,
  toolIsReviewed,
  toolIsAvailable,
  agentIsInScope,
  personIsInScope,
  toolIsNotBlocked,
];

/** Whether the agent has the tool at all, whatever the arguments and the connection's health. */
export function hasAccess(situation: Situation): situation is KnownSituation {
  return ACCESS_CHECKS.every((check) => !check.objection(situation as KnownSituation));
}

const IMPERSONAL_CHECKS = ACCESS_CHECKS.filter((check) => check !== personIsInScope);

/** Whether the agent lacks the tool whomever it acts for. Ask it of a situation with no person. */
export function isClosedToAgent(situation: Situation): boolean {
  return IMPERSONAL_CHECKS.some((check) => check.objection(situation as KnownSituation));
}
