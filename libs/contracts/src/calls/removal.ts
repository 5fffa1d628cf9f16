import { problem, type Problem } from '../errors';
import {
  FORMER_AGENTS,
  FORMER_CONNECTIONS,
  isKeyRevoked,
  removedAt,
  type FormerRecords,
} from '../records/former';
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
  { workspace, agent, key_id, custody, received_at }: CallHeader,
  connection: string,
): Removal | undefined {
  if (received_at <= removedAt(records, FORMER_AGENTS, workspace, agent)) return 'agent';
  if (received_at <= removedAt(records, FORMER_CONNECTIONS, workspace, connection)) {
    return 'connection';
  }
  // A proposal that was stored without `key_id` may still name its key as its custody.
  return isKeyRevoked(records, workspace, key_id ?? custody?.key) ? 'key' : undefined;
}
