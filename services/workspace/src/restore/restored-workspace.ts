import type { Credential } from '@toolgate/contracts/workspace';
import type { Change } from '@toolgate/service';
import { hasExpired } from '../rules/expiry';

/** One workspace of a restored backup, while it is being changed. */
export interface RestoredWorkspace {
  change: Change;
  workspace: string;
  /** Tells the operator what was ended. */
  report(what: string, id: string): void;
}

/** A key or token, as opposed to a session or a connected app's, that has not expired. */
export function isWorkingSecret(credential: Credential): boolean {
  return credential.only_for === undefined && !hasExpired(credential, Date.now());
}

export function reportCredential(
  { report }: RestoredWorkspace,
  { holder, only_for }: Credential,
): void {
  if (only_for === 'mcp') return;
  const ofPerson = only_for === 'session' ? 'sessions of people' : 'tokens of people';
  report(holder.kind === 'agent' ? 'keys of agents' : ofPerson, holder.id);
}
