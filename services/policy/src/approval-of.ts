import type { RecordTable } from '@toolgate/bus';
import {
  FORMER_AGENTS,
  FORMER_PEOPLE,
  PEOPLE,
  type CallHeader,
  type Grant,
} from '@toolgate/contracts';
import type { Attempt } from './decision/situation';

/** Puts a call's approval beside those who hold its ids today. */
export function approvalOf(
  records: RecordTable,
  { workspace, agent, person, received_at }: CallHeader,
  grant: Grant,
): Attempt['approval'] {
  const wasRemoved = (kind: typeof FORMER_PEOPLE, id: string, since: number): boolean =>
    (records.get(kind, workspace, id)?.at ?? -Infinity) >= since;
  const isSameApprover = !wasRemoved(FORMER_PEOPLE, grant.by, grant.at);
  return {
    grant,
    approver: isSameApprover ? records.get(PEOPLE, workspace, grant.by) : undefined,
    isInherited:
      wasRemoved(FORMER_AGENTS, agent, received_at) ||
      (person !== undefined && wasRemoved(FORMER_PEOPLE, person, received_at)),
  };
}
