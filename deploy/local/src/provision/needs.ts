import type { BusUse } from '@toolgate/bus';
import * as contracts from '@toolgate/contracts';
import { applyPart, ServiceName } from '@toolgate/contracts';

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
      contracts.checkAutomation,
      contracts.emailPerson,
      contracts.endOwnAccounts,
      contracts.findMailServer,
      contracts.getBillingSettings,
      contracts.listChannels,
      ...Object.values(contracts.exportPart),
      ...Object.values(applyPart),
    ],
    feeds: ['approval'],
  },
  policy: {
    collections: ['approved_decisions', 'earned_use', 'replays', 'windows'],
    asks: [
      contracts.countCalls,
      contracts.countHistory,
      contracts.countPastProposals,
      contracts.countRejections,
      contracts.quoteCall,
      contracts.readHistory,
      contracts.readPastArguments,
      contracts.readPastProposals,
      contracts.readToolsUsed,
      contracts.updateAgent,
      ...Object.values(contracts.rehearsePart),
    ],
    feeds: ['shared', 'stdio', 'approval', 'billing'],
    takes: ['policy'],
  },
  approval: {
    collections: ['arguments', 'deliveries', 'lines', 'proposals', 'receipts', 'turns'],
    asks: [contracts.checkApproval, contracts.readCall, ...Object.values(contracts.stateAmountIn)],
    feeds: ['policy', 'approval'],
    takes: ['approval'],
    followsCancellations: true,
  },
  connector: {
    collections: ['claims', 'documents', 'paid_runs', 'sessions', 'sign_in_attempts'],
    asks: [
      contracts.checkDocumentAccess,
      contracts.clearLookUp,
      contracts.recheckCall,
      contracts.findLock,
      contracts.forgetConnection,
      contracts.getToolSetting,
      contracts.listWaitingCallers,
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
    asks: [contracts.findClaimedRuns, contracts.inspectPrice, contracts.readDirectoryPage],
    feeds: ['shared', 'approval'],
    takes: ['billing'],
  },
  'guide-generator': {
    collections: [],
    asks: [contracts.assessAgent, contracts.listWaitingCalls, contracts.vetExamples],
    feeds: ['approval'],
  },
  trigger: {
    collections: ['counts', 'events', 'runs'],
    asks: [
      contracts.foreseeTools,
      contracts.getActivity,
      contracts.handEventTo('*', '*'),
      contracts.placeStep,
      contracts.readCall,
      contracts.withdrawCall,
    ],
    cancelsCalls: true,
    feeds: ['approval'],
  },
  audit: {
    collections: [
      ...['calls', 'call_blocks', 'call_counts', 'daily_calls', 'bodies'],
      ...['log', 'log_heads', 'checkpoints', 'seen_notes'],
    ],
    asks: [
      contracts.noteFlag,
      contracts.eraseCopiesIn('approval'),
      contracts.eraseCopiesIn('billing'),
      contracts.eraseCopiesIn('trigger'),
    ],
    feeds: ['approval'],
    followsCalls: true,
    keepsStreams: true,
  },
};
