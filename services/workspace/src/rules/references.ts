import { ToolgateError } from '@toolgate/contracts/errors';
import type { Agent, Offers, Workspace } from '@toolgate/contracts/workspace';

/** Names the first plan or module of the workspace that is not on offer. */
function missingOffer({ plan, modules }: Workspace, offers: Offers): string | undefined {
  if (plan !== undefined && !offers.plans.some(({ id }) => id === plan)) return `plan "${plan}"`;
  const missing = modules.find((wanted) => !offers.modules.some(({ id }) => id === wanted));
  return missing === undefined ? undefined : `module "${missing}"`;
}

export function requireOffered(workspace: Workspace, offers: Offers): void {
  const missing = missingOffer(workspace, offers);
  if (missing === undefined) return;
  throw new ToolgateError('invalid_request', {
    why: `There is no ${missing}.`,
    next_step: 'Choose one of the offers, or add it to them first.',
  });
}

export function requireStillOffered(workspaces: Workspace[], offers: Offers): void {
  for (const workspace of workspaces) {
    const missing = missingOffer(workspace, offers);
    if (missing === undefined) continue;
    throw new ToolgateError('conflict', {
      why: `The workspace "${workspace.id}" has the ${missing}.`,
      next_step: 'Keep it among the offers, or take it from that workspace first.',
    });
  }
}

export function requireDistinctOffers(offers: Offers): void {
  for (const [list, entries] of Object.entries(offers)) {
    const ids = entries.map(({ id }) => id);
    const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
    if (repeated === undefined) continue;
    throw new ToolgateError('invalid_request', { why: `Two ${list} have the id "${repeated}".` });
  }
}

export function requireNoAgentsIn(team: string, agents: Map<string, Agent>): void {
  const member = [...agents.values()].find((agent) => agent.team === team);
  if (member === undefined) return;
  throw new ToolgateError('conflict', {
    why: `The agent "${member.id}" is still in the team "${team}".`,
    next_step: 'Remove the team’s agents, or take them out of it, first.',
  });
}

/** The ids of the people and teams that an agent can name. */
export interface Known {
  people: ReadonlyMap<string, unknown>;
  teams: ReadonlyMap<string, unknown>;
}

/** Only what is being set is checked: a removed person stays in `acts_for`. */
export function requireKnownReferences(
  before: Agent | undefined,
  agent: Agent,
  known: Known,
): void {
  const kept = new Set(before?.acts_for);
  const stranger = agent.acts_for.find((id) => !kept.has(id) && !known.people.has(id));
  if (stranger !== undefined) {
    throw new ToolgateError('invalid_request', {
      why: `There is no person "${stranger}" for the agent "${agent.id}" to act for.`,
      next_step: 'Add the person first, or leave them out of acts_for.',
    });
  }
  if (agent.team !== undefined && !known.teams.has(agent.team)) {
    throw new ToolgateError('invalid_request', {
      why: `There is no team "${agent.team}" for the agent "${agent.id}" to join.`,
      next_step: 'Install the team first, or leave it out.',
    });
  }
}
