import {
  AGENTS,
  consentId,
  CONSENTS,
  CREDENTIALS,
  FILE_KEY_ORIGIN,
  FORMER_AGENTS,
  FORMER_PEOPLE,
  keysAllowedBy,
  peopleInRunsKey,
  REMOVED_SUFFIX,
  type Agent,
  type Consent,
} from '@toolgate/contracts/workspace';
import { lastApplied, type Change } from '@toolgate/service';
import type { Place } from '../records';

interface ActsFor {
  before: string[];
  after: string[];
}

function newIn({ before, after }: ActsFor): string[] {
  const known = new Set(before);
  return after.filter((person) => !known.has(person));
}

function write(change: Change, workspace: string, consent: Consent): Promise<boolean> {
  return change.set(CONSENTS, { workspace, id: consentId(consent) }, consent, false);
}

/** A consent goes when the agent stops acting for its person. */
export async function keepConsentsOf(
  change: Change,
  agent: Place,
  people: string[],
): Promise<void> {
  const { workspace } = agent;
  const kept = new Set(people);
  for (const [id, { person }] of await change.list(CONSENTS, workspace, `${agent.id}/`)) {
    if (!kept.has(person)) await change.set(CONSENTS, { workspace, id }, undefined, false);
  }
}

/** Stores an empty consent for each person whom somebody else added to `acts_for`. */
export async function followActsFor(
  change: Change,
  agent: Place,
  actsFor: ActsFor,
  changedBy: string,
): Promise<void> {
  await keepConsentsOf(change, agent, actsFor.after);
  for (const person of newIn(actsFor).filter((id) => id !== changedBy)) {
    await write(change, agent.workspace, { agent: agent.id, person, keys: [] });
  }
}

/** Allows the file's keys for each person whom it newly names, even one added earlier by API. */
export async function followFile(change: Change, agent: Place, actsFor: ActsFor): Promise<void> {
  const named = new Set(newIn(actsFor));
  for (const consent of (await change.list(CONSENTS, agent.workspace, `${agent.id}/`)).values()) {
    if (!named.has(consent.person)) continue;
    const keys = [...new Set([...consent.keys, FILE_KEY_ORIGIN.key])];
    await write(change, agent.workspace, { ...consent, keys });
  }
}

/** Removes its consents and dates the removal, so that a later agent of this id inherits nothing. */
export async function retireAgentId(change: Change, agent: Place): Promise<void> {
  await keepConsentsOf(change, agent, []);
  await change.set(FORMER_AGENTS, agent, { at: Date.now() }, false);
}

/** Withdraws other people's consents to workflow runs that this person edited or can start. */
async function endConsentsToRunsOf(change: Change, { workspace, id }: Place): Promise<void> {
  const isThem = (name: string): boolean => name === id || name === id + REMOVED_SUFFIX;
  for (const consent of (await change.list(CONSENTS, workspace)).values()) {
    const keys = consent.keys.filter((key) => !peopleInRunsKey(key).some(isThem));
    if (keys.length < consent.keys.length) await write(change, workspace, { ...consent, keys });
  }
}

/** A person's own keys need no consent of theirs. This stops them counting as the person's own. */
async function disownKeys(change: Change, { workspace, id }: Place, why: string): Promise<void> {
  for (const [recordId, key] of await change.list(CREDENTIALS, workspace, 'agent/')) {
    if (key.made_by !== id) continue;
    const made_by = `${id} (${why})`;
    await change.set(CREDENTIALS, { workspace, id: recordId }, { ...key, made_by }, false);
  }
}

async function agentsAsking(change: Change, { workspace, id }: Place): Promise<string[]> {
  return [...(await change.list(AGENTS, workspace)).values()]
    .filter(({ connected_app, acts_for }) => connected_app === undefined && acts_for.includes(id))
    .map((agent) => agent.id);
}

/** Ends a person's consents, except to the file's keys: the file allowed those, not the person. */
export async function endConsentsOf(change: Change, person: Place): Promise<void> {
  const { workspace, id } = person;
  const lastFile = await change.list(lastApplied('workspace'), workspace, `${AGENTS.name}/`);
  for (const agent of await agentsAsking(change, person)) {
    const pair = { agent, person: id };
    const inFile = lastFile.get(`${AGENTS.name}/${agent}`) as Agent | undefined;
    const allowed = keysAllowedBy(await change.get(CONSENTS, workspace, consentId(pair)));
    const keys = allowed.filter(
      (key) => key === FILE_KEY_ORIGIN.key && inFile?.acts_for.includes(id),
    );
    await write(change, workspace, { ...pair, keys });
  }
  await endConsentsToRunsOf(change, person);
  await disownKeys(change, person, 'before a reset');
}

/** A later person of this id has given no consent, has been given none, and has made no key. */
export async function retirePersonId(change: Change, person: Place): Promise<void> {
  for (const agent of await agentsAsking(change, person)) {
    await write(change, person.workspace, { agent, person: person.id, keys: [] });
  }
  await endConsentsToRunsOf(change, person);
  await disownKeys(change, person, 'removed');
  await change.set(FORMER_PEOPLE, person, { at: Date.now() }, false);
}
