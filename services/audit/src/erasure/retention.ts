import {
  argumentsDaysOf,
  DEFAULT_RETENTION,
  getRetention,
  Retention,
  RETENTIONS,
  setRetention,
} from '@toolgate/contracts/audit';
import { applyPatch } from '@toolgate/contracts/operation';
import { DAY_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { HAS_ERROR_TEXT, HAS_REASON } from '../calls/call-record';
import type { Store } from '../store';
import { ERASE_TEXTS } from './erase-copies';

export function serveRetention({ serve, records, versions }: ServiceContext): void {
  versions.define(getRetention, (_, source) =>
    source.records.get(RETENTIONS, source.caller.workspace, source.caller.workspace),
  );
  serve(
    getRetention,
    async (_input, { workspace }) =>
      (await records.get(RETENTIONS, workspace, workspace)) ?? DEFAULT_RETENTION,
  );
  serve(setRetention, (patch, caller) => {
    const { workspace } = caller;
    return records.change(caller, async (change) => {
      const retention = applyPatch(
        Retention,
        await change.get(RETENTIONS, workspace, workspace),
        patch,
      );
      await change.set(RETENTIONS, { workspace, id: workspace }, retention);
      return retention;
    });
  });
}

/** Removes what one workspace no longer keeps. The audit log keeps its entries about it. */
export async function applyRetention(
  store: Store,
  { workspace, retention, now }: { workspace: string; retention?: Retention; now: number },
): Promise<void> {
  const keptSince = now - argumentsDaysOf(retention) * DAY_MS;
  await store.bodies.removeKeptBefore(workspace, keptSince);
  for (const hasText of [HAS_ERROR_TEXT, HAS_REASON]) {
    const due = { workspace, ended_at: { $lt: keptSince }, ...hasText };
    await store.calls.documents.updateMany(due, ERASE_TEXTS);
  }
  const days = retention?.activity_days;
  if (days !== undefined) await store.calls.removeEndedBefore(workspace, now - days * DAY_MS);
}

export async function applyEveryRetention(context: ServiceContext, store: Store): Promise<void> {
  for await (const { workspace } of store.log.everyHead()) {
    const retention = await context.records.get(RETENTIONS, workspace, workspace);
    await applyRetention(store, { workspace, retention, now: Date.now() });
  }
}
