import type { RecordTable } from '@toolgate/bus';
import type { CallHeader, Grant } from '@toolgate/contracts/calls';
import { eitherRemovedAt, FORMER_PEOPLE, PEOPLE, removedAt } from '@toolgate/contracts/workspace';
import type { Attempt } from './decision/situation';

/** Puts a call's approval beside those who hold its ids today. */
export function approvalOf(
  records: RecordTable,
  call: CallHeader,
  grant: Grant,
): Attempt['approval'] {
  const { workspace } = call;
  const isSameApprover = grant.at > removedAt(records, FORMER_PEOPLE, workspace, grant.by);
  return {
    grant,
    approver: isSameApprover ? records.get(PEOPLE, workspace, grant.by) : undefined,
    isInherited: call.received_at <= eitherRemovedAt(records, call),
  };
}
