import {
  countCalls,
  countHistory,
  countPastProposals,
  countRejections,
  readHistory,
  readPastArguments,
  readPastProposals,
  readToolsUsed,
} from '@toolgate/contracts/audit';
import { quoteCall } from '@toolgate/contracts/billing';
import { rehearsePart } from '@toolgate/contracts/policy';
import { updateAgent } from '@toolgate/contracts/workspace';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  collections: ['approved_decisions', 'earned_use', 'replays', 'windows'],
  asks: [
    countCalls,
    countHistory,
    countPastProposals,
    countRejections,
    quoteCall,
    readHistory,
    readPastArguments,
    readPastProposals,
    readToolsUsed,
    updateAgent,
    ...Object.values(rehearsePart),
  ],
  feeds: ['shared', 'stdio', 'approval', 'billing'],
  takes: ['policy'],
};
