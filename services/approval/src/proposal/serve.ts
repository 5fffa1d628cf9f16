import {
  approve,
  decline,
  getApproval,
  listApprovals,
  markCollected,
  restateAmount,
  withdrawCall,
} from '@toolgate/contracts/approval';
import type { ServiceContext } from '@toolgate/service';
import { Answers } from './answers';
import { serveChanges } from './changes';
import type { Intake } from './intake';
import { Queue } from './queue';
import type { Relay } from './relay';
import type { ProposalStore } from './store';
import { serveWaitingCalls } from './waiting-calls';
import type { Withdrawals } from './withdrawals';

interface Parts {
  store: ProposalStore;
  intake: Intake;
  relay: Relay;
  withdrawals: Withdrawals;
}

export function serveProposals(context: ServiceContext, parts: Parts): void {
  const { store, intake, relay, withdrawals } = parts;
  const queue = new Queue(store, context.models, context.settings.publicUrl);
  const answers = new Answers(context, store, queue, relay, withdrawals);

  serveChanges(context, store, queue);
  serveWaitingCalls(context, store);
  context.serve(listApprovals, (input, caller) => queue.list(input, caller, Date.now()));
  context.serve(getApproval, ({ id }, caller) => queue.get(id, caller, Date.now()));
  context.serve(approve, (input, caller) => answers.approve(input, caller));
  context.serve(restateAmount, (input, caller) => answers.restate(input, caller));
  context.serve(decline, (input, caller) => answers.decline(input, caller));
  context.serve(withdrawCall, async ({ id }, caller) =>
    answers.withdraw(await intake.proposalOf(id, caller), caller),
  );
  context.serve(markCollected, async ({ id }, caller) => {
    await store.markCollected(id, caller);
    return {};
  });
}
