import {
  getActivity,
  listActivity,
  summarizeActivity,
  type Activity,
} from '@toolgate/contracts/audit';
import { maySee } from '@toolgate/contracts/calls';
import { toPage, type Page } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ReaderContext, Store } from '../store';
import { findVisibleCall } from './call-reader';
import type { CallQuery } from './find-documents';
import { readObject, toActivity, toCall } from './views';

/** A member sees only the calls that were made for them. */
export async function readActivity(
  store: Store,
  query: CallQuery,
  caller: Caller,
): Promise<Page<Activity>> {
  const person = caller.role === 'member' ? caller.id : query.person;
  if ((query.person ?? person) !== person) return { items: [], next_cursor: null };
  const { limit } = query;
  const records = await store.calls.list(caller.workspace, { ...query, person, limit: limit + 1 });
  const listed = records.filter((record) => caller.role !== 'member' || maySee(caller, record));
  return toPage(listed.map(toActivity), limit, ({ id }) => id);
}

export function serveActivity({ serveCaughtUp, settings, store }: ReaderContext): void {
  serveCaughtUp(listActivity, (query, caller) => readActivity(store, query, caller));

  serveCaughtUp(summarizeActivity, async (_input, { workspace }) => {
    const counts = await store.calls.countByStatus(workspace);
    return {
      total: counts.reduce((sum, [, calls]) => sum + calls, 0),
      by_status: Object.fromEntries(counts.filter(([, calls]) => calls > 0)),
    };
  });

  serveCaughtUp(getActivity, async ({ id }, caller) => {
    const record = await findVisibleCall(store, caller, id);
    if (!maySee(caller, record)) return toActivity(record);
    const call = await toCall(record, store.bodies, settings.publicUrl);
    const details = { ...call, arguments: await readObject(store.bodies, record.arguments) };
    return { ...toActivity(record), details };
  });
}
