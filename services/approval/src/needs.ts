import { readCall } from '@toolgate/contracts/audit';
import { stateAmountIn } from '@toolgate/contracts/connector';
import { checkApproval } from '@toolgate/contracts/policy';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: ['arguments', 'deliveries', 'lines', 'proposals', 'receipts', 'turns'],
  asks: [checkApproval, readCall, ...Object.values(stateAmountIn)],
  feeds: ['policy', 'approval'],
  takes: ['approval'],
  followsCancellations: true,
};
