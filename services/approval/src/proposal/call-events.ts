import type { CallItem } from '@toolgate/bus';
import { statusOfRefusal } from '@toolgate/contracts/calls';
import type { ServiceContext } from '@toolgate/service';
import type { Announcer } from '../notification/announcer';
import { hintChange } from './changes';
import type { Arrival, Intake } from './intake';
import type { ProposalStore } from './store';
import type { Withdrawals } from './withdrawals';

interface Parts {
  store: ProposalStore;
  intake: Intake;
  announcer: Announcer;
  withdrawals: Withdrawals;
}

/** Makes a proposal of each call that must wait, and notes how an approved one ends. */
export function callEventHandler(
  context: ServiceContext,
  { store, intake, announcer, withdrawals }: Parts,
): (item: CallItem) => Promise<void> {
  async function propose(arrival: Arrival): Promise<void> {
    const result = await intake.take(arrival);
    if (result.as !== 'proposed') return;
    // Checked after storing, or a removal in between would be missed by both this check and the
    // sweep.
    const proposal = await store.get(arrival.call.workspace, result.approval_id);
    if (proposal && (await withdrawals.withdrawIfVoid(proposal))) return;
    hintChange(context, arrival.call.workspace, result.approval_id);
    await announcer.announceProposal(arrival.call.workspace, result.approval_id);
  }

  return async ({ event, body }) => {
    if (event.type === 'noted') await announcer.announceNote(event);
    if (event.type === 'finished' && event.approval_id !== undefined) {
      await store.noteEnd(event.call.workspace, event.approval_id, event.status, event.at);
      hintChange(context, event.call.workspace, event.approval_id);
    }
    if (event.type !== 'decided') return;
    const { call, decision, at } = event;
    if (call.approved === undefined) {
      if (decision.verdict === 'wait') await propose({ call, decision, body });
    } else if (decision.verdict === 'refuse') {
      const status = statusOfRefusal(decision.error);
      await store.noteEnd(call.workspace, call.approved.approval_id, status, at);
      hintChange(context, call.workspace, call.approved.approval_id);
    } else {
      await store.stopRelaying(call.workspace, call.approved.approval_id);
    }
  };
}
