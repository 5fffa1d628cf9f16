import { flagCall } from '@toolgate/contracts/audit';
import { hasEnded } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import { noteFlag } from '@toolgate/contracts/policy';
import { findVisibleCall } from '../calls/call-reader';
import { callIdOf } from '../calls/call-record';
import type { ReaderContext } from '../store';

export function serveFlags({ ask, records, serveCaughtUp, store }: ReaderContext): void {
  serveCaughtUp(flagCall, async ({ id }, caller) => {
    const record = await findVisibleCall(store, caller, id);
    if (!hasEnded(record.status)) {
      throw new ToolgateError('conflict', {
        why: 'This call has not ended.',
        next_step: 'Decline it if it waits, or flag it once it has ended.',
      });
    }
    if (record.flagged) return { ...record.flagged, ended_autonomy: false };

    // The grant ends first, so that a flag that was cut short can be sent again.
    const { _id, agent, tool } = record;
    const call_id = callIdOf(record);
    const ended = await ask(noteFlag, caller, { call_id, agent, tool });

    // Of several flags that come at once, the first alone is stored and audited.
    const flagged = await records.change(caller, async (change, session) => {
      const current = await store.calls.get(_id, session);
      if (current?.flagged) return current.flagged;
      const flag = { by: caller.id, at: new Date().toISOString() };
      if (current) await store.calls.replace([{ ...current, flagged: flag }], session);
      const note = { action: 'call.flagged', target: call_id, after: { agent, tool } };
      change.note(caller.workspace, note);
      return flag;
    });
    return { ...flagged, ...ended };
  });
}
