import { DAY_MS, type Caller } from '@toolgate/contracts/primitives';
import {
  PEOPLE,
  WORKSPACES,
  type Credential,
  type OpenedSession,
  type Session,
} from '@toolgate/contracts/workspace';
import type { Change, RecordReader } from '@toolgate/service';
import { tokensOf } from '../credential/tokens';
import { mustGet, type Place } from '../records';

const SESSION_MS = 7 * DAY_MS;
const MAX_SESSIONS = 20;

export const isSession = ({ only_for }: Credential): boolean => only_for === 'session';

export const asPerson = ({ workspace, id }: Place): Caller => ({ kind: 'person', workspace, id });

export async function nameWorkspace(
  reader: RecordReader,
  id: string,
): Promise<Session['workspace']> {
  const { name } = await mustGet(reader, WORKSPACES, { workspace: id, id });
  return { id, name };
}

/** A session is a credential of its person, so whatever ends those ends it too. */
export async function startSession(
  change: Change,
  place: Place,
  { method, source }: { method: 'password' | 'link' | 'sso'; source: Credential['source'] },
): Promise<OpenedSession> {
  const { workspace, id } = place;
  const person = await mustGet(change, PEOPLE, place);
  const tokens = await tokensOf(change, workspace, id);
  await tokens.keepNewest(MAX_SESSIONS - 1, isSession);

  const expires_at = new Date(Date.now() + SESSION_MS).toISOString();
  const { id: session, secret } = await tokens.issue({ source, only_for: 'session', expires_at });
  change.note(workspace, { action: 'person.signed_in', target: id, after: { method, session } });
  const named = await nameWorkspace(change, workspace);
  return { secret, session: { workspace: named, person, expires_at } };
}

export async function endSessions(
  change: Change,
  { workspace, id }: Place,
  matches: (session: string) => boolean = () => true,
): Promise<void> {
  const tokens = await tokensOf(change, workspace, id);
  await tokens.revoke((credential) => isSession(credential) && matches(credential.id));
}
