import { syncConnection } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import type { WorkerGroup } from '@toolgate/contracts/primitives';
import { waitAtMost, type Cleanup, type ServiceContext } from '@toolgate/service';
import { Credentials, type PaidCalls, type Place, type StoredConnections } from './adapter';
import { NAMED_IN_FILE } from './config-file/apply';
import type { Claims } from './dispatch/claims';
import { ClearanceGuard } from './dispatch/clearance-guard';
import { Dispatcher } from './dispatch/dispatcher';
import { serveLookUps } from './look-ups/operations';
import type { LinkParts } from './open-connections/link';
import { Worker } from './open-connections/worker';
import type { SetupStore } from './setups/setup-store';
import { assertMayConnect } from './stored-connections/connect-checks';
import { saveConnection, tryConnection } from './stored-connections/store';
import { readSettings } from './stored-connections/versions';
import { freshView } from './stored-connections/view';
import type { Vault } from './vault/vault';

function storedConnections(
  context: ServiceContext,
  setups: SetupStore,
  vault: Vault,
): StoredConnections {
  return {
    readSetup: (reader, place) => setups.read(reader, place),
    readSettings,
    assertMayConnect: (caller, setup, hasConfirmed) =>
      assertMayConnect(context, setups, caller, setup, hasConfirmed),
    save: (change, place, fields) => saveConnection(change, setups, place, fields),
    tryConnection: (place, options) => tryConnection(context, place, options),
    view: (caller, id) => freshView(context, caller, id),
    credentialsOf: (workspace) => new Credentials(workspace, vault, []),
  };
}

/** Every replica has the shared group's connections open, so any can serve an adapter's operations. */
async function startAdapters(
  context: ServiceContext,
  { setups, vault }: LinkParts,
  worker: Worker,
): Promise<PaidCalls | undefined> {
  const stored = storedConnections(context, setups, vault);
  let paid: PaidCalls | undefined;
  for (const adapter of Object.values(setups.adapters)) {
    await adapter.start?.(context, stored, worker);
    paid ??= await adapter.startPaidCalls?.(context, worker);
  }
  return paid;
}

/** Opens a worker group's connections and sends its calls, until the clean-up is run. */
export async function startWorker(
  context: ServiceContext,
  group: WorkerGroup,
  parts: LinkParts & { claims: Claims },
): Promise<Cleanup> {
  const worker = new Worker(context, parts, group);
  const paid = group === 'shared' ? await startAdapters(context, parts, worker) : undefined;
  const cancellations = await context.bus
    .followCancellations(({ workspace, id }) => worker.cancel(workspace, id))
    .catch(async (error: unknown) => {
      await worker.close();
      throw error;
    });
  const guard = new ClearanceGuard(context, worker, cancellations);
  const dispatcher = new Dispatcher(context, worker, guard, parts.claims, paid);

  const stopSyncing = context.serve(syncConnection[group], async ({ id, again }, { workspace }) => {
    const place = { workspace, id };
    if (!worker.movedTo(place)) {
      const link = found(worker.linkTo(place), `connection "${id}"`);
      await (again ? link.sync() : link.tried());
    }
    // The attempt itself may have moved it.
    if (worker.movedTo(place)) await tryConnection(context, place, { again: false });
    return {};
  });

  const drain = await context.bus.calls
    .consume(group, async ({ event, body }, isRedelivered) => {
      if (event.type !== 'decided' || event.decision.verdict !== 'run') return;
      await dispatcher.dispatch(event.call, event.decision, body, isRedelivered);
    })
    .catch(async (error: unknown) => {
      cancellations.stop();
      await stopSyncing();
      await worker.close();
      throw error;
    });

  const stopLookUps = serveLookUps(context, worker, parts.setups);
  const stopListening = context.bus.listen<Place>(NAMED_IN_FILE, (place) =>
    worker.linkTo(place)?.namedInFile(),
  );

  return async () => {
    await stopListening();
    await stopSyncing();
    await stopLookUps();
    const drained = drain();
    await waitAtMost(context.settings.drainMs, drained);
    cancellations.stop();
    await worker.close();
    await drained;
  };
}
