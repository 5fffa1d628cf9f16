import { CallCopies } from '@toolgate/contracts/audit';
import { MONID } from '@toolgate/contracts/billing';
import { recordKind } from '@toolgate/contracts/primitives';
import type { Change } from '@toolgate/service';
import { callIdOf, type CallRecord } from '../calls/call-record';

const shared = { owner: 'audit', schema: CallCopies, private: true } as const;

/** By call id. They stay for good, so that a restore can erase the same calls in a backup. */
export const ERASED_CALLS = recordKind({ ...shared, name: 'erased_call' });

/** By call id: the erased calls of which some service may still have a copy. */
export const UNFINISHED_ERASURES = recordKind({ ...shared, name: 'unfinished_erasure' });

export function copiesOf(record: CallRecord): CallCopies {
  return {
    workspace: record.workspace,
    call_id: callIdOf(record),
    approval_id: record.approval?.id,
    run_id: record.started_by?.run,
    is_paid: record.connection === MONID,
  };
}

export function placeOf({ workspace, call_id }: CallCopies): { workspace: string; id: string } {
  return { workspace, id: call_id };
}

export async function markErased(change: Change, copies: CallCopies): Promise<void> {
  await change.set(ERASED_CALLS, placeOf(copies), copies);
  change.note(copies.workspace, { action: 'call.erased', target: copies.call_id });
}
