import type { Config } from '@toolgate/contracts/config';
import { applyPatch, patchBetween } from '@toolgate/contracts/operation';
import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  CONSENTS,
  Offers,
  OFFERS_ID,
  PEOPLE,
  TEAMS,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { applyFileRecords, takeDifferences, type Change } from '@toolgate/service';
import { followFile, keepConsentsOf, retireAgentId, retirePersonId } from '../credential/consents';
import { Keyring, type Keyrings } from '../credential/keyring';
import { revokeOnPromotion } from '../credential/tokens';
import { readOffers, writeOffers } from '../operations/offers';
import { noteStops } from '../operations/stops';
import { mustGet, refuseDeletedWorkspace } from '../records';
import { refuseTakenEmail } from '../rules/emails';
import { requireKnownReferences, requireNoAgentsIn, requireOffered } from '../rules/references';
import { requireOwnerLeft } from '../rules/roles';
import { followPerson } from '../sign-in/upkeep';
import { applyGivenSecrets, keepOwnSecrets } from './secrets';

function byId<Entry extends { id: string }>(entries: Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [entry.id, entry]));
}

/** Offers are deployment-wide, but what each workspace's file last said of them is kept apart. */
async function applyOffers(change: Change, { workspace, offers }: Config): Promise<void> {
  const section = { owner: 'workspace' as const, name: 'offers', workspace: workspace.id };
  const entries = new Map(offers ? [[OFFERS_ID, offers]] : []);
  for (const { was = {}, now = {} } of await takeDifferences(change, section, entries)) {
    const patched = applyPatch(Offers, await readOffers(change), patchBetween(was, now));
    await writeOffers(change, patched, workspace.id);
  }
}

async function applyWorkspace(change: Change, { workspace }: Config): Promise<void> {
  const { id } = workspace;
  await refuseDeletedWorkspace(change, id);
  if ((await change.get(WORKSPACES, id, id)) === undefined) {
    change.note(DEPLOYMENT, { action: 'workspace.created', target: id });
  }
  await applyFileRecords(change, WORKSPACES, id, byId([workspace]));
  const applied = await mustGet(change, WORKSPACES, { workspace: id, id });
  requireOffered(applied, await readOffers(change));
}

async function applyPeople(change: Change, config: Config, ringOf: Keyrings): Promise<void> {
  const workspace = config.workspace.id;
  const entries = byId(config.people.map(({ token, ...person }) => person));
  const before = await change.list(PEOPLE, workspace);
  const differences = await applyFileRecords(change, PEOPLE, workspace, entries);
  const after = await change.list(PEOPLE, workspace);
  requireOwnerLeft(before, after);

  for (const { id } of differences) {
    const tokens = ringOf({ kind: 'person', id });
    const person = after.get(id);
    await followPerson(change, { workspace, id }, { before: before.get(id), after: person });
    if (person) {
      refuseTakenEmail(after, { before: before.get(id), after: person });
      await revokeOnPromotion(tokens, person);
    } else {
      await tokens.revoke();
      await retirePersonId(change, { workspace, id });
    }
  }
}

async function applyTeamsAndAgents(
  change: Change,
  config: Config,
  ringOf: Keyrings,
): Promise<void> {
  const workspace = config.workspace.id;
  const entries = byId(config.agents.map(({ key, ...agent }) => agent));
  const teamDifferences = await applyFileRecords(change, TEAMS, workspace, byId(config.teams));
  const differences = await applyFileRecords(change, AGENTS, workspace, entries);
  const agents = await change.list(AGENTS, workspace);
  for (const { id, now } of teamDifferences) {
    if (now === undefined) requireNoAgentsIn(id, agents);
  }

  const known = {
    people: await change.list(PEOPLE, workspace),
    teams: await change.list(TEAMS, workspace),
  };
  const consents = await change.list(CONSENTS, workspace);
  const withConsents = new Set([...consents.values()].map(({ agent }) => agent));
  for (const { id, was, now } of differences) {
    const agent = agents.get(id);
    if (agent) {
      requireKnownReferences(now, agent, known);
      if (!withConsents.has(id)) continue;
      const named = { before: was?.acts_for ?? [], after: now?.acts_for ?? [] };
      await keepConsentsOf(change, { workspace, id }, agent.acts_for);
      await followFile(change, { workspace, id }, named);
    } else {
      await ringOf({ kind: 'agent', id }).revoke();
      await retireAgentId(change, { workspace, id });
    }
  }
}

/** Applies all of this service's part, but for the secrets that have to be generated. */
export async function applyWorkspaceSections(
  change: Change,
  config: Config,
  operatorKey: string | undefined,
): Promise<void> {
  const ringOf = await Keyring.openAll(change, config.workspace.id);
  await keepOwnSecrets(change, config, ringOf);
  await applyOffers(change, config);
  await applyWorkspace(change, config);
  await applyPeople(change, config, ringOf);
  await applyTeamsAndAgents(change, config, ringOf);
  await noteStops(change);
  await applyGivenSecrets(change, config, { ringOf, operatorKey });
}
