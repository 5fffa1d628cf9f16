import type { Approval, ApprovalStatus } from '@toolgate/contracts/approval';
import type { ReactNode } from 'react';
import { StatusChip, type Status } from '../../ui';

const STATUSES: Record<ApprovalStatus, Status> = {
  pending: ['Awaiting approval', 'amber'],
  approved: ['Approved', 'green'],
  declined: ['Declined', 'neutral'],
  lapsed: ['Lapsed', 'neutral'],
  withdrawn: ['Withdrawn', 'neutral'],
};

export function ApprovalChip({ approval }: { approval: Approval }): ReactNode {
  return <StatusChip status={STATUSES[approval.status]} />;
}
