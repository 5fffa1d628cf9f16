import { DAY_MS, HOUR_MS, SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  APP_IDLE_DAYS,
  CREDENTIALS,
  type Agent,
  type Credential,
  type Person,
} from '@toolgate/contracts/workspace';
import type { Change, RecordStore } from '@toolgate/service';
import { credentialsOf } from '../credential/keyring';
import type { Place } from '../records';
import { hasExpired } from '../rules/expiry';
import { requireOwner } from '../rules/roles';
import { accountOf, isInUse, noteStart, updateAccount } from './account';
import { removeApp, removeAppsOf } from './connected-apps';
import { ACCOUNTS } from './kinds';
import { endPersonalAccess, hasAccess, recordReset } from './resets';
import { endSessions, isSession } from './sessions';

/**
 * Whoever sets the address gets the links, and passes single sign-on, so setting somebody else's is
 * a reset. Their password and tokens last until the new address is used. Answers whether it was one.
 */
export async function resetForNewEmail(
  change: Change,
  caller: Caller,
  { id, email }: Person,
): Promise<boolean> {
  const place = { workspace: caller.workspace, id };
  if (id === caller.id || !(await hasAccess(change, place))) return false;
  const account = await accountOf(change, place);
  if (isInUse(account)) {
    requireOwner(caller, 'change the e-mail address of somebody who has signed in');
  }
  // After several changes, the first address is still the one that is known to reach the person.
  const former = account.new_email?.former ?? email;
  await updateAccount(change, place, { new_email: { by: caller.id, former } });
  await endPersonalAccess(change, place, { by: caller.id, cause: 'email' });
  return true;
}

/** Updates a person's links, password and tokens after the person was changed or removed. */
export async function followPerson(
  change: Change,
  place: Place,
  { before, after }: { before?: Person; after?: Person },
): Promise<void> {
  if (after === undefined) {
    await change.set(ACCOUNTS, place, undefined);
    await removeAppsOf(change, place);
    // Stored as a reset, since the connector would miss the removal if the id is reused at once.
    await recordReset(change, place, { by: SYSTEM.id, cause: 'removal' });
    return;
  }
  if (before === undefined) return noteStart(change, place);
  if (before.role === after.role && before.email === after.email) return;

  // A link was made for the old role, or sent to the old address.
  const { password } = await accountOf(change, place);
  const isKnownToAdmin = after.role === 'owner' && password?.source === 'admin';
  await updateAccount(change, place, {
    links: {},
    password: isKnownToAdmin ? undefined : password,
  });
  if (isKnownToAdmin) {
    change.note(place.workspace, { action: 'password.removed', target: place.id });
  }
}

/** Whether the client never fetched a token, or has let its refresh token run out. */
export function isAbandoned(agent: Agent, tokens: Credential[], nowMs: number): boolean {
  if (agent.connected_app === undefined) return false;
  if (tokens.length === 0) return Date.parse(agent.connected_app.connected_at) + HOUR_MS < nowMs;
  return tokens.every((token) => hasExpired(token, nowMs - APP_IDLE_DAYS * DAY_MS));
}

/** Removes sessions and connected apps that can no longer be used. */
export async function sweep(records: RecordStore, nowMs: number): Promise<void> {
  for (const { workspace, value } of await records.listEverywhere(CREDENTIALS)) {
    if (!isSession(value) || !hasExpired(value, nowMs)) continue;
    await records.change(SYSTEM, (change) =>
      endSessions(change, { workspace, id: value.holder.id }, (id) => id === value.id),
    );
  }
  for (const { workspace, id, value } of await records.listEverywhere(AGENTS)) {
    if (value.connected_app === undefined) continue;
    const tokens = await credentialsOf(records, workspace, { kind: 'agent', id });
    if (!isAbandoned(value, tokens, nowMs)) continue;
    await records.change(SYSTEM, (change) => removeApp(change, { workspace, id }));
  }
}
