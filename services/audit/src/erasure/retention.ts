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
import type { Database, ServiceContext } from '@toolgate/service';
import { blockOf } from '../calls/call-index';
import { firstIdAt, HAS_ERROR_TEXT, HAS_REASON } from '../calls/call-record';
import { idRange } from '../calls/find-calls';
import type { Store } from '../store';
import { ERASE_TEXTS } from './erase-copies';

const ROUND_SIZE = 1000;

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

/** An open call stays, however old. The audit log keeps its entries about the others. */
async function removeCalls(
  database: Database,
  store: Store,
  workspace: string,
  before: number,
): Promise<void> {
  const _id = idRange(workspace, '', firstIdAt(before));
  const due = { _id, $or: [{ ended_at: { $lt: before } }, { joined: { $exists: true } }] };
  const options = { limit: ROUND_SIZE, hint: { _id: 1 } };
  for (let removed = ROUND_SIZE; removed === ROUND_SIZE;) {
    removed = await database.transaction(async (session) => {
      const old = await store.calls.find(due, { ...options, session }).toArray();
      await store.calls.deleteMany({ _id: { $in: old.map((record) => record._id) } }, { session });
      const counted = old.filter(({ joined }) => joined === undefined);
      await store.index.count('removed', counted, session);
      return old.length;
    });
  }
  const oldest = await store.calls.findOne({ _id }, { sort: { _id: 1 } });
  await store.index.removeBlocks({ ..._id, $lt: blockOf(oldest ?? { _id: _id.$lt, workspace }) });
}

/** Removes what one workspace no longer keeps. */
export async function applyRetention(
  database: Database,
  store: Store,
  { workspace, retention, now }: { workspace: string; retention?: Retention; now: number },
): Promise<void> {
  const keptSince = now - argumentsDaysOf(retention) * DAY_MS;
  await store.bodies.removeKeptBefore(workspace, keptSince);
  for (const hasText of [HAS_ERROR_TEXT, HAS_REASON]) {
    const due = { workspace, ended_at: { $lt: keptSince }, ...hasText };
    await store.calls.updateMany(due, ERASE_TEXTS);
  }
  const days = retention?.activity_days;
  if (days !== undefined) await removeCalls(database, store, workspace, now - days * DAY_MS);
}

export async function applyEveryRetention(context: ServiceContext, store: Store): Promise<void> {
  for await (const { workspace } of store.log.everyHead()) {
    const retention = await context.records.get(RETENTIONS, workspace, workspace);
    await applyRetention(context.database, store, { workspace, retention, now: Date.now() });
  }
}
