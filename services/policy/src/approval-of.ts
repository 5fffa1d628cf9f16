import type { RecordTable } from '@toolgate/bus';
import {
  eitherRemovedAt,
  FORMER_PEOPLE,
  PEOPLE,
  removedAt,
  type CallHeader,
  type Grant,
} from '@toolgate/contracts';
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
