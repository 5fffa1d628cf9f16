import { withdrawCall } from '@toolgate/contracts/approval';
import { hasEnded } from '@toolgate/contracts/calls';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { tolerate } from '../tolerate';
import type { CallReply } from './call-reply';
import type { CallBroker } from './broker';

/** How long to wait for a cancellation to show in the call's status. */
const SETTLE_SECONDS = 1;

/** For a call whose client has stopped waiting. A proposal stays, and runs if it is approved. */
export function abandonCall({ bus, log }: ServiceContext, caller: Caller, id: string): void {
  bus.cancel({ workspace: caller.workspace, agent: caller.id, id }).catch((err: unknown) => {
    log.warn({ err, call_id: id }, 'A cancellation could not be stored');
  });
}

/**
 * Stops one of the caller's calls as far as it can be stopped, and answers with how it stands. Only
 * the connector says that a call did not run, so a change that has left keeps its real outcome.
 */
export async function stopCall(
  context: ServiceContext,
  broker: CallBroker,
  caller: Caller,
  callId: string,
): Promise<CallReply> {
  const before = await broker.read(caller, { id: callId, wait: 0 });
  if (hasEnded(before.call.status)) return before;

  const { id } = before.call;
  await context.bus.cancel({
    workspace: caller.workspace,
    agent: caller.id,
    id,
    even_if_approved: true,
  });
  const after = await broker.read(caller, { id, wait: SETTLE_SECONDS, stop_at_approval: true });
  if (after.call.status !== 'awaiting_approval') return after;

  await context.ask(withdrawCall, caller, { id }).catch(tolerate('already_answered'));
  return broker.read(caller, { id, wait: SETTLE_SECONDS });
}
