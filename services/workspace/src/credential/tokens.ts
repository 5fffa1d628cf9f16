import type { Caller } from '@toolgate/contracts/primitives';
import type { Issued, Person } from '@toolgate/contracts/workspace';
import type { Change } from '@toolgate/service';
import type { Place } from '../records';
import { Keyring } from './keyring';

export function tokensOf(change: Change, workspace: string, id: string): Promise<Keyring> {
  return Keyring.open(change, workspace, { kind: 'person', id });
}

/** If an admin has seen one of these credentials, the admin may be the one making the new one. */
export function sourceAfter({ credentials }: Keyring): 'admin' | 'api' {
  return credentials.some(({ source }) => source === 'admin') ? 'admin' : 'api';
}

/** Replaces a person's tokens, and leaves their sessions alone. */
export async function replaceOwnToken(change: Change, caller: Caller): Promise<Issued> {
  const tokens = await tokensOf(change, caller.workspace, caller.id);
  const source = sourceAfter(tokens);
  await tokens.revoke(({ only_for }) => only_for === undefined);
  return tokens.issue({ source });
}

/** Ends a person's sessions and tokens. Only the operator can replace what the file gave, so that stays. */
export async function revokeAllButFileGiven(
  change: Change,
  { workspace, id }: Place,
): Promise<void> {
  await (await tokensOf(change, workspace, id)).revoke(({ source }) => source !== 'file');
}

/** An admin who kept a member's token must not become an owner along with that member. */
export async function revokeOnPromotion(tokens: Keyring, { role }: Person): Promise<void> {
  if (role === 'owner') await tokens.revoke(({ source }) => source === 'admin');
}
