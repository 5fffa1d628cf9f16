import {
  eraseCall,
  eraseCopiesIn,
  found,
  hasEnded,
  maySee,
  problem,
  ToolgateError,
  type Caller,
} from '@toolgate/contracts';
import type { ServiceContext } from '@toolgate/service';
import { findCall } from '../calls/call-reader';
import { BY_STATUS, callIdOf, type CallRecord } from '../calls/call-record';
import { idRange } from '../calls/find-calls';
import type { Store } from '../store';

function erasable(stored: CallRecord | null, id: string, caller: Caller): CallRecord {
  const isViewer = stored !== null && maySee(caller, stored);
  const record = found(isViewer || caller.role !== 'member' ? stored : undefined, `call "${id}"`);
  if (!isViewer && caller.role !== 'owner') {
    throw new ToolgateError('forbidden', {
      why: 'Only an owner, or somebody who may see a call’s arguments, can erase them.',
    });
  }
  if (hasEnded(record.status)) return record;
  throw new ToolgateError('conflict', {
    why: 'The call has not ended, and still needs its arguments.',
    next_step: 'Decline it or wait for its end, then erase it.',
  });
}

/** Each retry that joined a call has its own copy of the arguments. */
async function retriesOf(store: Store, record: CallRecord): Promise<CallRecord[]> {
  if (record.retries === undefined) return [];
  const _id = idRange(record.workspace);
  const filter = { status: 'running', _id, joined: callIdOf(record) } as const;
  return store.calls.find(filter, { hint: BY_STATUS }).toArray();
}

export function serveErasure(
  { serve, ask, records }: ServiceContext,
  store: Store,
  caughtUp: () => Promise<unknown>,
): void {
  serve(eraseCall, async ({ id }, caller) => {
    await caughtUp();
    const record = erasable(await findCall(store, caller.workspace, id), id, caller);
    const { _id, workspace, approval, cost, error } = record;
    const copies = { call_id: callIdOf(record), approval_id: approval?.id };
    const places = [record, ...(await retriesOf(store, record))]
      .flatMap((each) => [each.arguments, each.edited_arguments, each.result])
      .filter((place) => place !== undefined);

    // Noted first, so that nothing goes without an entry. After a failure it is simply asked again.
    await records.change(caller, async (change) => {
      change.note(workspace, { action: 'call.erased', target: copies.call_id });
    });
    for (const place of places) await store.bodies.blank(place);
    // An error's text may quote the arguments or the tool's answer.
    if (error) await store.calls.updateOne({ _id }, { $set: { error: problem(error.code) } });
    if (approval) await ask(eraseCopiesIn('approval'), caller, copies);
    if (cost) await ask(eraseCopiesIn('billing'), caller, copies);
    return {};
  });
}
