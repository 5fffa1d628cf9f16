import { problem, type Problem } from '../errors/errors';
import {
  anyKeyOf,
  EVERY_AGENT,
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  FORMER_KEYS,
  isKeyRevoked,
  LAST_STOPS,
  removedAt,
  type FormerRecords,
} from '../workspace/records/former';
import type { CallHeader } from './events';

export const REMOVALS = {
  agent: problem('agent_off', {
    why: 'The agent that made this call was removed.',
    next_step: 'Ask an owner or admin for another agent.',
  }),
  connection: problem('unknown_tool', { why: 'The connection that this call is for was removed.' }),
  key: problem('key_revoked'),
} satisfies Record<string, Problem>;

export type Removal = keyof typeof REMOVALS;

/** What was taken away since the call was made. That ends it for good, whoever has the id now. */
export function removalOf(
  records: FormerRecords,
  { workspace, agent, key_id, started_by, received_at }: CallHeader,
  connection: string,
): Removal | undefined {
  if (received_at <= removedAt(records, FORMER_AGENTS, workspace, agent)) return 'agent';
  if (received_at <= removedAt(records, FORMER_CONNECTIONS, workspace, connection)) {
    return 'connection';
  }
  if (key_id !== undefined || started_by !== undefined) {
    return isKeyRevoked(records, workspace, key_id) ? 'key' : undefined;
  }
  // A call that does not name its key may have been made with any of them.
  const revokedAt = removedAt(records, FORMER_KEYS, workspace, anyKeyOf(agent));
  return received_at <= revokedAt ? 'key' : undefined;
}

const STOPPED_SINCE = problem('agent_off', {
  why: 'The agent was stopped while this call was waiting to be sent.',
  next_step: 'Call again if it is still needed.',
});

/** Why a call that the present settings allow must not be sent, if it must not. */
export function endedSince(
  records: FormerRecords,
  call: CallHeader,
  connection: string,
): Problem | undefined {
  const removal = removalOf(records, call, connection);
  if (removal) return REMOVALS[removal];
  const { workspace, agent, approved, received_at } = call;
  const stoppedAt = Math.max(
    removedAt(records, LAST_STOPS, workspace, agent),
    removedAt(records, LAST_STOPS, workspace, EVERY_AGENT),
  );
  return (approved?.at ?? received_at) <= stoppedAt ? STOPPED_SINCE : undefined;
}
