import type { ReadModels } from '@toolgate/bus';
import type { CallHeader } from '@toolgate/contracts/calls';
import {
  consentId,
  CONSENTS,
  eitherRemovedAt,
  FILE_KEY_ORIGIN,
  FORMER_CONNECTIONS,
  isAllowed,
  removedAt,
  RESETS,
} from '@toolgate/contracts/workspace';
import type { SessionCaller } from './upstream';

/**
 * A person's session may be signed in to their accounts, and admins can make keys. So a key that
 * the person has not allowed gets a session of its own.
 */
function keyKeptApart(models: ReadModels, call: CallHeader): string | undefined {
  const { workspace, agent, person, key_origin = FILE_KEY_ORIGIN } = call;
  if (person === undefined) return undefined;
  const consent = models.get(CONSENTS, workspace, consentId({ agent, person }));
  return isAllowed(key_origin, person, consent) ? undefined : key_origin.key;
}

/**
 * When the agent, person or connection was last removed, or the person reset. A namesake must not
 * get the old session.
 */
export function callerSince(
  models: ReadModels,
  caller: Pick<CallHeader, 'workspace' | 'agent' | 'person'>,
  connection: string,
): number {
  const { workspace, person } = caller;
  const reset = person === undefined ? undefined : models.get(RESETS, workspace, person);
  return Math.max(
    reset ? Date.parse(reset.at) : 0,
    eitherRemovedAt(models, caller),
    removedAt(models, FORMER_CONNECTIONS, workspace, connection),
  );
}

export function callerOf(models: ReadModels, call: CallHeader, connection: string): SessionCaller {
  const { agent, person } = call;
  const since = callerSince(models, call, connection);
  const name = `${agent}/${person ?? ''}/${since}/${keyKeptApart(models, call) ?? ''}`;
  return { agent, person, since, name };
}
