import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  createKey,
  keyOriginOf,
  expireKey,
  getKey,
  listKeys,
  revokeKey,
  rotateKey,
  type Agent,
  type Credential,
  type Issued,
} from '@toolgate/contracts/workspace';
import { sha256, type Change, type ServiceContext } from '@toolgate/service';
import { credentialsOf, Keyring, viewOf, type Terms } from '../credential/keyring';
import { changeWorkspace, mustGet, type Place } from '../records';
import { hasExpired, refusePastExpiry, refuseRevival } from '../rules/expiry';

const MAX_KEYS_PER_AGENT = 20;

export async function keysOf(change: Change, agent: Place): Promise<Keyring> {
  await mustGet(change, AGENTS, agent);
  return Keyring.open(change, agent.workspace, { kind: 'agent', id: agent.id });
}

/** A key would let an admin act as the app, and read the results that only its person may see. */
function refuseKeysOfApp({ connected_app }: Agent): void {
  if (connected_app === undefined) return;
  throw new ToolgateError('conflict', {
    why: 'A connected app has no keys. It gets its tokens from its person’s consent.',
    next_step: 'Switch it off or remove it, or add an agent with a key.',
  });
}

function findKey(keys: Pick<Keyring, 'credentials'>, keyId: string): Credential {
  const key = keys.credentials.find(({ id }) => id === keyId);
  return found(key, 'key of this agent with that id');
}

function findWorkingKey(keys: Keyring, secret: string, nowMs: number): Credential {
  const hash = sha256(secret);
  const current = keys.credentials.find((key) => key.hash === hash && !hasExpired(key, nowMs));
  if (current === undefined) {
    throw new ToolgateError('invalid_request', {
      why: 'current_key is not a working key of this agent. Nothing was changed.',
      next_step: 'Give the key that the agent uses now, or leave it out.',
    });
  }
  return current;
}

/**
 * A rotated key keeps the old one's origin, and so its results and consents, since the caller held
 * the old key. It keeps the source too, so that it ends when the file replaces the file's key.
 */
function termsOfSuccessor(current: Credential): Terms {
  const origin = keyOriginOf(current);
  return { source: current.source, made_by: origin?.made_by, successor_of: origin?.key };
}

async function addKey(keys: Keyring, terms: Terms, nowMs: number): Promise<Issued> {
  refusePastExpiry(terms.expires_at, nowMs);
  await keys.remove((key) => hasExpired(key, nowMs));
  if (keys.credentials.length >= MAX_KEYS_PER_AGENT) {
    throw new ToolgateError('conflict', {
      why: `An agent can have ${MAX_KEYS_PER_AGENT} working keys at most.`,
      next_step: 'Revoke one, or rotate them with no grace.',
    });
  }
  return keys.issue(terms);
}

/** A key that ends sooner than the grace keeps its own expiry. */
async function endKeys(keys: Keyring, graceMs: number, nowMs: number): Promise<void> {
  if (graceMs === 0) return keys.revoke();
  const endMs = nowMs + graceMs;
  for (const key of keys.credentials.filter((key) => !hasExpired(key, endMs))) {
    await keys.setExpiry(key, new Date(endMs).toISOString());
  }
}

export function serveKeys(context: ServiceContext): void {
  const { serve, records } = context;

  function changeKeys<Result>(
    caller: Caller,
    id: string,
    work: (keys: Keyring, nowMs: number) => Promise<Result>,
  ): Promise<Result> {
    return changeWorkspace(context, caller, async (change, workspace) => {
      refuseKeysOfApp(await mustGet(change, AGENTS, { workspace, id }));
      return work(await keysOf(change, { workspace, id }), Date.now());
    });
  }

  serve(listKeys, async ({ id, ...paging }, { workspace }) => {
    await mustGet(records, AGENTS, { workspace, id });
    const keys = await credentialsOf(records, workspace, { kind: 'agent', id });
    return pageThrough(keys.map(viewOf), paging, (key) => key.id);
  });

  serve(getKey, async ({ id, key_id }, { workspace }) => {
    const credentials = await credentialsOf(records, workspace, { kind: 'agent', id });
    return viewOf(findKey({ credentials }, key_id));
  });

  serve(createKey, ({ id, expires_at }, caller) =>
    changeKeys(caller, id, (keys, nowMs) =>
      addKey(keys, { source: 'api', expires_at, made_by: caller.id }, nowMs),
    ),
  );

  serve(rotateKey, ({ id, expires_at, grace_seconds, current_key }, caller) =>
    changeKeys(caller, id, async (keys, nowMs) => {
      const current =
        current_key === undefined ? undefined : findWorkingKey(keys, current_key, nowMs);
      const terms: Terms = current
        ? termsOfSuccessor(current)
        : { source: 'api', made_by: caller.id };
      // A planned rotation must not revoke the key that it replaces, nor those that only expired.
      if (current && grace_seconds === 0) {
        await keys.remove((key) => key === current || hasExpired(key, nowMs));
      }
      await endKeys(keys, grace_seconds * SECOND_MS, nowMs);
      const issued = await addKey(keys, { expires_at, ...terms }, nowMs);
      if (current) await keys.handOver(current, issued.id);
      return issued;
    }),
  );

  serve(expireKey, ({ id, key_id, expires_at }, caller) =>
    changeKeys(caller, id, async (keys, nowMs) => {
      const key = findKey(keys, key_id);
      refuseRevival(key, nowMs);
      return viewOf(await keys.setExpiry(key, expires_at ?? undefined));
    }),
  );

  serve(revokeKey, ({ id, key_id }, caller) =>
    changeKeys(caller, id, async (keys) => {
      const revoked = findKey(keys, key_id);
      await keys.revoke((key) => key === revoked);
      return {};
    }),
  );
}
