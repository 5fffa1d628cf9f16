import type { RecordTable } from '@toolgate/bus';
import type { CallHeader, ApprovalProof } from '@toolgate/contracts/calls';
import {
  eitherRemovedAt,
  FILE_KEY_ORIGIN,
  FORMER_PEOPLE,
  PEOPLE,
  removedAt,
} from '@toolgate/contracts/workspace';
import { readArguments, type Attempt } from './decision/situation';

/** Looks up the approver, and whether the call's agent or person was removed since it was made. */
function approvalOf(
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

/** A call from the bus, as the decision takes it. */
export function attemptOf(
  records: RecordTable,
  call: CallHeader,
  argumentsJson: string,
  now: number = Date.now(),
): Attempt {
  const { approved, key_origin = FILE_KEY_ORIGIN } = call;
  const approval = approved && approvalOf(records, call, approved);
  return { ...readArguments(argumentsJson), now, approval, key_origin };
}
