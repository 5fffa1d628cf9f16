import {
  listProposalStates,
  PROPOSAL_HINTS,
  readProposal,
  type ProposalHint,
  type ProposalState,
} from '@toolgate/contracts/approval';
import { found } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import type { Proposal } from './proposal';
import type { Queue } from './queue';
import type { ProposalStore } from './store';

function stateOf({ _id, status, call_status, answerers, call }: Proposal): ProposalState {
  return {
    id: _id,
    version: `${status} ${call_status ?? ''}`,
    answerers,
    agent: call.agent,
    call_id: call.id,
    received_at: call.received_at,
    is_pending: status === 'pending',
    has_ended: call_status !== undefined,
  };
}

/** A hint that is lost only delays a feed, since gateways also compare states. */
export function hintChange({ bus }: ServiceContext, workspace: string, id: string): void {
  bus.broadcast(PROPOSAL_HINTS, { workspace, id } satisfies ProposalHint);
}

/** What gateways need to keep their subscribers up to date. */
export function serveChanges(context: ServiceContext, store: ProposalStore, queue: Queue): void {
  context.serve(listProposalStates, async ({ since }, { workspace }) =>
    (await store.findOpenOrEndedSince(workspace, since)).map(stateOf),
  );
  context.serve(readProposal, async ({ id }, { workspace }) => {
    const proposal = found(await store.get(workspace, id), 'such proposal');
    return { state: stateOf(proposal), approval: await queue.show(proposal, Date.now()) };
  });
}
