import { randomHex } from '@toolgate/bus';
import { NO_GATEWAY } from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import { DEPLOYMENT, SYSTEM } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import type { Restore, ServiceContext } from '@toolgate/service';
import { UNKNOWN_AFTER_RESTORE } from '@toolgate/wording';
import { BY_STATUS, callIdOf } from '../calls/call-record';
import { markOf } from '../chain/checkpoint';
import { Checkpoints } from '../chain/checkpoints';
import { openStore, type Store } from '../store';

/** Notes in each log what the restore dropped, so that a restore cannot truncate one unnoticed. */
async function noteInEveryLog(
  context: ServiceContext,
  store: Store,
  { taken_at }: Restore,
): Promise<void> {
  const checkpoints = await Checkpoints.open(context);
  const workspaces = new Set(await checkpoints.witnessedWorkspaces());
  for await (const { workspace } of store.log.everyHead()) workspaces.add(workspace);

  for (const workspace of workspaces) {
    if (context.models.get(ERASURES, DEPLOYMENT, workspace)) continue;
    const newest = await checkpoints.newest(workspace);
    const entry = {
      at: Date.now(),
      actor: { kind: SYSTEM.kind, id: SYSTEM.id },
      action: 'backup.restored',
      target: workspace,
      details: {
        taken_at: new Date(taken_at).toISOString(),
        had_reached: newest && markOf(newest),
      },
    };
    const entries = new Map([[workspace, [entry]]]);
    await context.database.transaction((session) => store.log.append(entries, session));
    const head = await store.log.headOf(workspace);
    await checkpoints.add(workspace, head, await checkpoints.lastStored(workspace));
  }
}

async function endRunningCalls({ bus }: ServiceContext, store: Store): Promise<void> {
  const running = { status: 'running', joined: { $exists: false } } as const;
  const error = problem('outcome_unknown', UNKNOWN_AFTER_RESTORE);
  for await (const record of store.calls.documents.find(running, { hint: BY_STATUS })) {
    const { workspace, approval } = record;
    const traceparent = `00-${record.trace_id}-${randomHex(16)}-00`;
    const call = { id: callIdOf(record), workspace, gateway: NO_GATEWAY, traceparent };
    const ending = { status: 'outcome_unknown', error, approval_id: approval?.id } as const;
    await bus.calls.publish({ event: { type: 'finished', call, at: Date.now(), ...ending } });
  }
}

export async function afterRestore(context: ServiceContext, restore: Restore): Promise<void> {
  const store = await openStore(context.database);
  await noteInEveryLog(context, store, restore);
  await endRunningCalls(context, store);
}
