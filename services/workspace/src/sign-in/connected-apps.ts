import { newId } from '@toolgate/bus';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import {
  addAppToken,
  Agent,
  AGENTS,
  connectApp,
  disconnectApp,
  listConnectedApps,
  PEOPLE,
  revokeConnectedApp,
  type ConnectedApp,
} from '@toolgate/contracts/workspace';
import type { Change, RecordReader, ServiceContext } from '@toolgate/service';
import { retireAgentId } from '../credential/consents';
import { Keyring } from '../credential/keyring';
import { changeWorkspace, mustGet, type Place } from '../records';

const MAX_APPS_PER_PERSON = 50;
/** More than one, so that the old token still works while the client changes to the new one. */
const MAX_TOKENS_PER_APP = 3;
const APP_PREFIX = 'app';

async function appsOf(reader: RecordReader, person: Place): Promise<ConnectedApp[]> {
  const agents = await reader.list(AGENTS, person.workspace, `${APP_PREFIX}_`);
  return [...agents.values()].flatMap(
    ({ id, name, enabled, acts_for, permissions = [], connected_app }) =>
      connected_app && acts_for.includes(person.id)
        ? [{ id, name, permissions, enabled, ...connected_app }]
        : [],
  );
}

export async function removeApp(change: Change, { workspace, id }: Place): Promise<void> {
  await (await Keyring.open(change, workspace, { kind: 'agent', id })).revoke();
  await change.set(AGENTS, { workspace, id }, undefined, { action: 'connected_app.removed' });
  await retireAgentId(change, { workspace, id });
}

export async function removeAppsOf(change: Change, person: Place): Promise<void> {
  for (const { id } of await appsOf(change, person)) await removeApp(change, { ...person, id });
}

/** What a person consented to is theirs to change. An admin can still narrow it or switch it off. */
export function refuseChangeOfConsent(before: Agent, after: Agent): void {
  const consentOf = ({ level, acts_for, permissions }: Agent): string =>
    JSON.stringify([level, acts_for, permissions]);
  if (!before.connected_app || consentOf(before) === consentOf(after)) return;
  throw new ToolgateError('conflict', {
    why: 'A connected app keeps the level, person and permissions that it was connected with.',
    next_step: 'Have its person connect it again, or add an agent with a key.',
  });
}

export function serveConnectedApps(context: ServiceContext): void {
  const { serve, records } = context;

  serve(listConnectedApps, async (paging, caller) =>
    pageThrough(await appsOf(records, caller), paging, ({ id }) => id),
  );

  serve(revokeConnectedApp, ({ id }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      const own = (await appsOf(change, caller)).find((app) => app.id === id);
      found(own, `connected app of yours with the id "${id}"`);
      await removeApp(change, { workspace, id });
      return {};
    }),
  );

  serve(connectApp, ({ name, permissions, ...origin }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      await mustGet(change, PEOPLE, caller);
      if ((await appsOf(change, caller)).length >= MAX_APPS_PER_PERSON) {
        throw new ToolgateError('conflict', {
          why: `A person can have ${MAX_APPS_PER_PERSON} connected apps at most.`,
          next_step: 'Revoke one that you no longer use, then connect again.',
        });
      }
      const id = newId(APP_PREFIX);
      const connected_app = { ...origin, connected_at: new Date().toISOString() };
      const settings = { id, name, level: 1, acts_for: [caller.id], permissions, connected_app };
      await change.set(AGENTS, { workspace, id }, Agent.parse(settings), {
        action: 'connected_app.created',
      });
      return { id };
    }),
  );

  serve(addAppToken, ({ hash, expires_at }, caller) =>
    records.change(caller, async (change) => {
      await mustGet(change, AGENTS, caller);
      const tokens = await Keyring.open(change, caller.workspace, { kind: 'agent', id: caller.id });
      await tokens.keepNewest(MAX_TOKENS_PER_APP - 1, ({ only_for }) => only_for === 'mcp');
      await tokens.add(hash, { source: 'api', only_for: 'mcp', expires_at });
      return {};
    }),
  );

  serve(disconnectApp, async (_, caller) => {
    await records.change(caller, (change) => removeApp(change, caller));
    return {};
  });
}
