import {
  approvalUrl,
  approve,
  decline,
  getApproval,
  listApprovals,
  listWaitingCallers,
  listWaitingCalls,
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
import type { Withdrawals } from './withdrawals';

interface Parts {
  store: ProposalStore;
  intake: Intake;
  relay: Relay;
  withdrawals: Withdrawals;
}

/** For an agent's self-check and the connector's sessions, which get nothing of a call's data. */
function serveWaitingCalls({ serve, settings }: ServiceContext, store: ProposalStore): void {
  serve(listWaitingCalls, async (query, { workspace }) => {
    const { count, first } = await store.findPendingOf({ workspace, ...query }, Date.now());
    const items = first.map(({ _id, call, expires_at }) => ({
      call_id: call.id,
      tool: call.tool,
      url: approvalUrl(settings.publicUrl, _id),
      expires_at: new Date(expires_at).toISOString(),
    }));
    return { count, items };
  });
  serve(listWaitingCallers, async ({ connection }, { workspace }) => ({
    items: await store.findCallersWaitingOn(workspace, connection),
  }));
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
