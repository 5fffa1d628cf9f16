import { eraseCall, eraseCopiesIn, type CallCopies } from '@toolgate/contracts/audit';
import { hasEnded, maySee } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import { SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { findVisibleCall } from '../calls/call-reader';
import type { CallRecord } from '../calls/call-record';
import type { ReaderContext } from '../store';
import { eraseCopies } from './erase-copies';
import { copiesOf, markErased, placeOf, UNFINISHED_ERASURES } from './erased-calls';

function assertErasable(record: CallRecord, caller: Caller): void {
  if (!maySee(caller, record) && caller.role !== 'owner') {
    throw new ToolgateError('forbidden', {
      why: 'Only an owner, or somebody who may see a call’s arguments, can erase them.',
    });
  }
  if (hasEnded(record.status)) return;
  throw new ToolgateError('conflict', {
    why: 'The call has not ended, and still needs its arguments.',
    next_step: 'Decline it or wait for its end, then erase it.',
  });
}

async function finishErasure(context: ServiceContext, copies: CallCopies): Promise<void> {
  const { ask, database, records } = context;
  const caller = { ...SYSTEM, workspace: copies.workspace };
  await eraseCopies(database, copies);
  if (copies.approval_id) await ask(eraseCopiesIn('approval'), caller, copies);
  if (copies.is_paid) await ask(eraseCopiesIn('billing'), caller, copies);
  if (copies.run_id) await ask(eraseCopiesIn('trigger'), caller, copies);
  await records.change(SYSTEM, (change) =>
    change.set(UNFINISHED_ERASURES, placeOf(copies), undefined),
  );
}

/** Finishes those that a crash, or a service that was down, cut short. */
export async function finishErasures(context: ServiceContext): Promise<void> {
  for (const { value: copies } of await context.records.listEverywhere(UNFINISHED_ERASURES)) {
    await finishErasure(context, copies);
  }
}

export function serveErasure(context: ReaderContext): void {
  context.serveCaughtUp(eraseCall, async ({ id }, caller) => {
    const record = await findVisibleCall(context.store, caller, id);
    assertErasable(record, caller);
    const copies = copiesOf(record);
    // Stored first, so that no erasure goes unaudited, and an interrupted one is finished later.
    await context.records.change(caller, async (change) => {
      await markErased(change, copies);
      await change.set(UNFINISHED_ERASURES, placeOf(copies), copies);
    });
    await finishErasure(context, copies);
    return {};
  });
}
