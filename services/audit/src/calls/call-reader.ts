import { EventEmitter, once } from 'node:events';
import { readCall } from '@toolgate/contracts/audit';
import { hasEnded, isOwnCall, mayCollect, maySee } from '@toolgate/contracts/calls';
import { found } from '@toolgate/contracts/errors';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import { waitAtMost } from '@toolgate/service';
import type { ReaderContext, Store } from '../store';
import { ADVANCED_TOPIC } from '../writer/commit';
import { callRecordId, type CallRecord } from './call-record';
import { toCall, toWithheldCall } from './views';

/** A hint that a call has advanced may be lost, so a waiting reader also looks this often. */
const LOOK_AGAIN_MS = 2 * SECOND_MS;

/** A retry that joined another call stands for that call. */
async function findCall(
  store: Store,
  workspace: string,
  id: string,
): Promise<CallRecord | undefined> {
  const record = await store.calls.get(callRecordId(workspace, id));
  return record?.joined === undefined ? record : findCall(store, workspace, record.joined);
}

/** The call, for a person. To a member, one whose arguments they may not see does not exist. */
export async function findVisibleCall(
  store: Store,
  caller: Caller,
  id: string,
): Promise<CallRecord> {
  const record = await findCall(store, caller.workspace, id);
  const isVisible = record && (caller.role !== 'member' || maySee(caller, record));
  return found(isVisible ? record : undefined, `call "${id}"`);
}

/** Serves agents their own calls, waiting for them to end if asked. */
export function serveCalls({ bus, caughtUp, onStop, serve, settings, store }: ReaderContext): void {
  const advances = new EventEmitter().setMaxListeners(0);
  onStop(bus.listen<string[]>(ADVANCED_TOPIC, (ids) => ids.forEach((id) => advances.emit(id))));

  /** Listens before it reads, so that no advance can fall between the two. */
  async function waitFor(
    caller: Caller,
    id: string,
    { until, isEnough }: { until: number; isEnough: (record: CallRecord) => boolean },
  ): Promise<CallRecord> {
    for (let key = callRecordId(caller.workspace, id); ;) {
      const done = new AbortController();
      const advanced = once(advances, key, { signal: done.signal }).catch(() => undefined);
      try {
        const stored = await findCall(store, caller.workspace, id);
        const isOwn = stored !== undefined && isOwnCall(caller, stored);
        const record = found(isOwn ? stored : undefined, `call "${id}"`);
        const leftMs = until - Date.now();
        if (isEnough(record) || leftMs <= 0) return record;
        if (record._id === key) await waitAtMost(Math.min(leftMs, LOOK_AGAIN_MS), advanced);
        key = record._id;
      } finally {
        done.abort();
      }
    }
  }

  serve(readCall, async ({ id, wait, stop_at_approval }, caller) => {
    const until = Date.now() + wait * SECOND_MS;
    await caughtUp();
    const isEnough = ({ status }: CallRecord): boolean =>
      hasEnded(status) || (stop_at_approval && status === 'awaiting_approval');
    const record = await waitFor(caller, id, { until, isEnough });
    const show = mayCollect(caller, record) ? toCall : toWithheldCall;
    return show(record, store.bodies, settings.publicUrl);
  });
}
