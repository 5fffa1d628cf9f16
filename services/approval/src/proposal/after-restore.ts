import { readCall } from '@toolgate/contracts/audit';
import { keyOf, NO_GATEWAY } from '@toolgate/contracts/calls';
import { problem, ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { Restore, ServiceContext } from '@toolgate/service';
import { UNKNOWN_AFTER_RESTORE } from '@toolgate/wording';
import type { Proposal } from './proposal';
import { Relay } from './relay';
import { ProposalStore } from './store';

const WARNING =
  'Toolgate was restored from a backup, and this call may have been approved and sent since ' +
  'that was taken. Check before you approve it.';

/** Whether the activity log has the call as awaiting approval. If not, it would ignore an answer. */
async function isLoggedAsWaiting(context: ServiceContext, { call }: Proposal): Promise<boolean> {
  const agent = { kind: 'agent', id: call.agent, workspace: call.workspace } as const;
  try {
    const { status } = await context.askPatiently(readCall, agent, { id: call.id }, MINUTE_MS);
    return status === 'awaiting_approval';
  } catch (error) {
    if (error instanceof ToolgateError && error.problem.code === 'not_found') return false;
    throw error;
  }
}

/** An approval in a backup may have been used since, so none is used again. */
export async function afterRestore(context: ServiceContext, { taken_at }: Restore): Promise<void> {
  const store = await ProposalStore.open(context.database);
  const relay = new Relay(context, store);
  const error = problem('outcome_unknown', UNKNOWN_AFTER_RESTORE);

  /** One whose arguments were erased after the backup is known to have ended. */
  async function stillWaits(proposal: Proposal): Promise<boolean> {
    if (proposal.status !== 'pending' || !(await store.hasArguments(proposal))) return false;
    return isLoggedAsWaiting(context, proposal);
  }

  // The activity log in the backup may not have heard of the very last ends.
  for await (const proposal of store.everyOpenOrEndedSince(taken_at - MINUTE_MS)) {
    const { _id, status, why } = proposal;
    if (status !== 'pending' && status !== 'approved') {
      await relay.publish(proposal);
    } else if (await stillWaits(proposal)) {
      if (!why.startsWith(WARNING)) await store.amend(_id, { why: `${WARNING} ${why}` });
    } else {
      const call = { ...keyOf(proposal.call), gateway: NO_GATEWAY };
      const end = { at: Date.now(), status: 'outcome_unknown' } as const;
      await context.bus.calls.publish({ event: { type: 'finished', call, error, ...end } });
      if (status === 'pending') await store.amend(_id, { status: 'lapsed' });
      await store.noteEnd(call.workspace, _id, end.status, end.at);
    }
  }
}
