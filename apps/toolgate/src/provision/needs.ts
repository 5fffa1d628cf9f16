import type { BusUse } from '@toolgate/bus';
import {
  emailPerson,
  findMailServer,
  listChannels,
  listWaitingCallers,
  listWaitingCalls,
  withdrawCall,
} from '@toolgate/contracts/approval';
import {
  countCalls,
  countHistory,
  countPastProposals,
  countRejections,
  eraseCopiesIn,
  getActivity,
  readCall,
  readHistory,
  readPastArguments,
  readPastProposals,
  readToolsUsed,
} from '@toolgate/contracts/audit';
import {
  findClaimedRuns,
  getBillingSettings,
  inspectPrice,
  quoteCall,
  readDirectoryPage,
} from '@toolgate/contracts/billing';
import { applyPart, checkAutomation, exportPart } from '@toolgate/contracts/config';
import { endOwnAccounts, stateAmountIn } from '@toolgate/contracts/connector';
import { handEventTo, placeStep } from '@toolgate/contracts/gateway';
import {
  assessAgent,
  checkApproval,
  checkDocumentAccess,
  clearLookUp,
  findLock,
  foreseeTools,
  forgetConnection,
  getToolSetting,
  noteFlag,
  recheckCall,
  rehearsePart,
  vetExamples,
} from '@toolgate/contracts/policy';
import { ServiceName } from '@toolgate/contracts/primitives';
import { updateAgent } from '@toolgate/contracts/workspace';

interface Needs extends Partial<Omit<BusUse, 'name' | 'serves'>> {
  /** Without the service's name before them. */
  collections: string[];
}

const everythingOf = (service: ServiceName): BusUse['asks'][number] => ({ service, name: '>' });

/**
 * What each service needs beyond its own subjects and the records that it reads. A test compares
 * this with the services' source. Any service can give approval a notice to send.
 */
export const NEEDS: Record<ServiceName, Needs> = {
  gateway: {
    collections: ['attempts', 'first_answers', 'idempotency_keys', 'oauth'],
    asks: ServiceName.options.map(everythingOf),
    neverAsks: Object.values(applyPart),
    feeds: ['policy'],
    cancelsCalls: true,
    followsCalls: true,
  },
  workspace: {
    collections: [],
    asks: [
      checkAutomation,
      emailPerson,
      endOwnAccounts,
      findMailServer,
      getBillingSettings,
      listChannels,
      ...Object.values(exportPart),
      ...Object.values(applyPart),
    ],
    feeds: ['approval'],
  },
  policy: {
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
  },
  approval: {
    collections: ['arguments', 'deliveries', 'lines', 'proposals', 'receipts', 'turns'],
    asks: [checkApproval, readCall, ...Object.values(stateAmountIn)],
    feeds: ['policy', 'approval'],
    takes: ['approval'],
    followsCancellations: true,
  },
  connector: {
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
  },
  billing: {
    collections: [
      ...['accounts', 'entries', 'reservations', 'tallies'],
      ...['directories', 'offers', 'results'],
    ],
    asks: [findClaimedRuns, inspectPrice, readDirectoryPage],
    feeds: ['shared', 'approval'],
    takes: ['billing'],
  },
  'guide-generator': {
    collections: [],
    asks: [assessAgent, listWaitingCalls, vetExamples],
    feeds: ['approval'],
  },
  trigger: {
    collections: ['counts', 'events', 'runs'],
    asks: [foreseeTools, getActivity, handEventTo('*', '*'), placeStep, readCall, withdrawCall],
    cancelsCalls: true,
    feeds: ['approval'],
  },
  audit: {
    collections: [
      ...['calls', 'call_blocks', 'call_counts', 'daily_calls', 'bodies'],
      ...['log', 'log_heads', 'checkpoints', 'seen_notes'],
    ],
    asks: [noteFlag, eraseCopiesIn('approval'), eraseCopiesIn('billing'), eraseCopiesIn('trigger')],
    feeds: ['approval'],
    followsCalls: true,
    keepsStreams: true,
  },
};
