import type { CallCopies } from '@toolgate/contracts/audit';
import { perRecord, type Database } from '@toolgate/service';
import { BY_STATUS, callIdOf, callRecordId, idRange, type CallRecord } from '../calls/call-record';
import { openStore, type Store } from '../store';

/** An approver's reason and an error's text may quote the arguments or the tool's answer. */
export const ERASE_TEXTS = {
  $unset: {
    'answer.reason': true,
    'error.why': true,
    'error.next_step': true,
    'error.fields': true,
  },
} as const;

const storeIn = perRecord(openStore);

/** Each retry that joined a call has its own copy of the arguments. */
async function retriesOf(store: Store, record: CallRecord): Promise<CallRecord[]> {
  if (record.retries === undefined) return [];
  const _id = idRange(record.workspace);
  const filter = { status: 'running', _id, joined: callIdOf(record) } as const;
  return store.calls.documents.find(filter, { hint: BY_STATUS }).toArray();
}

/** Erases the activity log's own part of a call. The chain holds only salted digests, and stays. */
export async function eraseCopies(database: Database, copies: CallCopies): Promise<void> {
  const store = await storeIn(database);
  const _id = callRecordId(copies.workspace, copies.call_id);
  await store.calls.documents.updateOne({ _id }, ERASE_TEXTS);
  const record = await store.calls.get(_id);
  if (record === undefined) return;
  const places = [record, ...(await retriesOf(store, record))]
    .flatMap((each) => [each.arguments, each.edited_arguments, each.result])
    .filter((place) => place !== undefined);
  for (const place of places) await store.bodies.blank(place);
}
