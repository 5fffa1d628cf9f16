import type { RecordKind } from '@toolgate/contracts/primitives';
import { AGENTS, FORMER_AGENTS, FORMER_PEOPLE, PEOPLE } from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import { retireAgentId, retirePersonId } from '../credential/consents';
import { Keyring } from '../credential/keyring';
import { ownersAmong } from '../rules/roles';
import { followPerson } from '../sign-in/upkeep';
import type { RestoredWorkspace } from './restored-workspace';

/** Calls `remove` for each id that was given up after the backup, and notes when that was. */
async function repeatFor(
  kind: RecordKind<{ at: number }>,
  { change, workspace }: RestoredWorkspace,
  replaced: RecordReader,
  remove: (id: string) => Promise<void>,
): Promise<void> {
  const known = await change.list(kind, workspace);
  for (const [id, former] of await replaced.list(kind, workspace)) {
    if (former.at <= (known.get(id)?.at ?? 0)) continue;
    await remove(id);
    await change.set(kind, { workspace, id }, former, false);
  }
}

async function removePerson(
  { change, workspace, report }: RestoredWorkspace,
  id: string,
): Promise<void> {
  const place = { workspace, id };
  if (!(await change.set(PEOPLE, place, undefined))) return;
  await followPerson(change, place, {});
  await retirePersonId(change, place);
  await (await Keyring.open(change, workspace, { kind: 'person', id })).revoke();
  report('people', id);
}

async function removeAgent(
  { change, workspace, report }: RestoredWorkspace,
  id: string,
): Promise<void> {
  const place = { workspace, id };
  const agent = await change.get(AGENTS, workspace, id);
  if (agent === undefined) return;
  await (await Keyring.open(change, workspace, { kind: 'agent', id })).revoke();
  await change.set(AGENTS, place, undefined);
  await retireAgentId(change, place);
  report(agent.connected_app ? 'connected apps' : 'agents', id);
}

/** If every owner of the backup has left since, their successors come along. */
async function keepAnOwner(
  { change, workspace }: RestoredWorkspace,
  replaced: RecordReader,
): Promise<void> {
  if (ownersAmong(await change.list(PEOPLE, workspace)).length > 0) return;
  for (const owner of ownersAmong(await replaced.list(PEOPLE, workspace))) {
    await change.set(PEOPLE, { workspace, id: owner.id }, owner);
  }
}

/** Removes again the people, agents and connected apps that were removed after the backup. */
export async function repeatRemovals(
  target: RestoredWorkspace,
  replaced: RecordReader,
): Promise<void> {
  await repeatFor(FORMER_AGENTS, target, replaced, (id) => removeAgent(target, id));
  await repeatFor(FORMER_PEOPLE, target, replaced, (id) => removePerson(target, id));
  await keepAnOwner(target, replaced);
}
