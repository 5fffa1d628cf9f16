import type { RecordTable } from '@toolgate/bus';
import type { CallHeader, ApprovalProof } from '@toolgate/contracts/calls';
import { eitherRemovedAt, FORMER_PEOPLE, PEOPLE, removedAt } from '@toolgate/contracts/workspace';
import type { Attempt } from './decision/situation';

/** Looks up the approver, and whether the call's agent or person was removed since it was made. */
export function approvalOf(
  records: RecordTable,
  call: CallHeader,
  approved: ApprovalProof,
): Attempt['approval'] {
  const { workspace } = call;
  const isSameApprover = approved.at > removedAt(records, FORMER_PEOPLE, workspace, approved.by);
  return {
    approved,
    approver: isSameApprover ? records.get(PEOPLE, workspace, approved.by) : undefined,
    isInherited: call.received_at <= eitherRemovedAt(records, call),
  };
}
