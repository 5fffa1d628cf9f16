import { listWaitingCallers } from '@toolgate/contracts/approval';
import {
  checkDocumentAccess,
  clearLookUp,
  findLock,
  forgetConnection,
  getToolSetting,
  recheckCall,
} from '@toolgate/contracts/policy';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: ['claims', 'documents', 'paid_runs', 'sessions', 'sign_in_attempts'],
  asks: [
    checkDocumentAccess,
    clearLookUp,
    recheckCall,
    findLock,
    forgetConnection,
    getToolSetting,
    listWaitingCallers,
  ],
  feeds: ['shared', 'stdio', 'approval', 'billing'],
  takes: ['shared', 'stdio'],
  followsCancellations: true,
};
