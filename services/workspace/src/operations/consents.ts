import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  consentId,
  CONSENTS,
  keyOriginOf,
  FILE_KEY_ORIGIN,
  giveConsent,
  isAllowed,
  keysAllowedBy,
  listConsents,
  PEOPLE,
  peopleInRunsKey,
  REMOVED_SUFFIX,
  withdrawConsent,
  type Agent,
  type KeyConsent,
} from '@toolgate/contracts/workspace';
import type { RecordReader, ServiceContext } from '@toolgate/service';
import { credentialsOf } from '../credential/keyring';
import { changeWorkspace } from '../records';
import { hasExpired } from '../rules/expiry';

type Nothing = Record<string, never>;
type OneKey = Pick<KeyConsent, 'agent' | 'key'>;

const isRuns = (key: string): boolean => peopleInRunsKey(key).length > 0;

/** Refuses unknown people, or whoever is given that id next would inherit the consent. */
async function requirePeopleIn(
  reader: RecordReader,
  workspace: string,
  key: string,
): Promise<void> {
  for (const id of peopleInRunsKey(key).filter((name) => !name.endsWith(REMOVED_SUFFIX))) {
    found(await reader.get(PEOPLE, workspace, id), `person "${id}"`);
  }
}

/** A connected app needs no consent: its person gave that by connecting it. */
function asksConsentOf({ acts_for, connected_app }: Agent, person: string): boolean {
  return connected_app === undefined && acts_for.includes(person);
}

/** An agent's working keys, and the runs that the caller has allowed. */
async function keysSeenBy(
  reader: RecordReader,
  { workspace, id: person }: Caller,
  agent: string,
): Promise<KeyConsent[]> {
  const consent = await reader.get(CONSENTS, workspace, consentId({ agent, person }));
  const keys = new Map<string, KeyConsent>();
  for (const credential of await credentialsOf(reader, workspace, { kind: 'agent', id: agent })) {
    if (hasExpired(credential, Date.now())) continue;
    const origin = keyOriginOf(credential) ?? FILE_KEY_ORIGIN;
    const allowed = isAllowed(origin, person, consent);
    keys.set(origin.key, { agent, ...origin, created_at: credential.created_at, allowed });
  }
  const runs = keysAllowedBy(consent).filter(isRuns);
  return [...keys.values(), ...runs.map((key) => ({ agent, key, allowed: true }))];
}

export function serveConsents(context: ServiceContext): void {
  const { serve, records, models } = context;

  function setConsent(caller: Caller, { agent, key }: OneKey, allowed: boolean): Promise<Nothing> {
    return changeWorkspace(context, caller, async (change, workspace) => {
      const stored = await change.get(AGENTS, workspace, agent);
      const isOwn = stored !== undefined && asksConsentOf(stored, caller.id);
      found(isOwn ? stored : undefined, `agent "${agent}" that acts for you`);

      const working = new Map((await keysSeenBy(change, caller, agent)).map((it) => [it.key, it]));
      const exists = (id: string): boolean =>
        working.has(id) || isRuns(id) || id === FILE_KEY_ORIGIN.key;
      found(exists(key) ? key : undefined, `working key "${key}" of this agent`);
      if (allowed) await requirePeopleIn(change, workspace, key);
      if (!allowed && working.get(key)?.made_by === caller.id) {
        const why = 'You made this key yourself, so it may always use your accounts.';
        throw new ToolgateError('conflict', { why, next_step: 'Revoke the key.' });
      }

      const pair = { agent, person: caller.id };
      const place = { workspace, id: consentId(pair) };
      const before = keysAllowedBy(await change.get(CONSENTS, workspace, place.id));
      const others = before.filter((id) => id !== key && exists(id));
      const keys = allowed ? [...others, key] : others;
      const action = allowed ? 'consent.given' : 'consent.withdrawn';
      await change.set(CONSENTS, place, { ...pair, keys }, { action });
      return {};
    });
  }

  serve(listConsents, async (paging, caller) => {
    const agents = [...models.list(AGENTS, caller.workspace).values()];
    const own = agents.filter((agent) => asksConsentOf(agent, caller.id));
    const keys = await Promise.all(own.map(({ id }) => keysSeenBy(records, caller, id)));
    return pageThrough(keys.flat(), paging, ({ agent, key }) => `${agent} ${key}`);
  });

  serve(giveConsent, (input, caller) => setConsent(caller, input, true));
  serve(withdrawConsent, (input, caller) => setConsent(caller, input, false));
}
