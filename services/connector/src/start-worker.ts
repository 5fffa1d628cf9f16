import type { WorkerGroup } from '@toolgate/contracts/common';
import { syncConnection } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { waitAtMost, type Cleanup, type ServiceContext } from '@toolgate/service';
import { startAdapters } from './adapter/start';
import { serveReads } from './catalogue/serve-reads';
import { NAMED_IN_FILE, type Place } from './connection/address';
import type { Keys } from './connection/keys';
import { Worker } from './connection/worker';
import type { Claims } from './dispatch/claims';
import { Dispatcher } from './dispatch/dispatcher';
import { Guard } from './dispatch/guard';
import { startPaidCalls } from './monid/start';
import { tryConnection } from './operations/store';
import type { Sessions } from './session/start';

/** Opens a worker group's connections and sends its calls, until the clean-up is run. */
export async function startWorker(
  context: ServiceContext,
  group: WorkerGroup,
  { keys, claims, sessions }: { keys: Keys; claims: Claims; sessions: Sessions },
): Promise<Cleanup> {
  const worker = new Worker(context, keys, sessions, group);
  if (group === 'shared') await startAdapters(context, worker);
  const paid = group === 'shared' ? await startPaidCalls(context, worker) : undefined;
  const cancellations = await context.bus
    .followCancellations(({ workspace, id }) => worker.cancel(workspace, id))
    .catch(async (error: unknown) => {
      await worker.close();
      throw error;
    });
  const guard = new Guard(context, worker, cancellations);
  const dispatcher = new Dispatcher(context, worker, guard, claims, paid);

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

  const stopReading = serveReads(context, worker, keys.sealer);
  const stopListening = context.bus.listen<Place>(NAMED_IN_FILE, (place) =>
    worker.linkTo(place)?.namedInFile(),
  );

  return async () => {
    await stopListening();
    await stopSyncing();
    await stopReading();
    const drained = drain();
    await waitAtMost(context.settings.drainMs, drained);
    cancellations.stop();
    await worker.close();
    await drained;
  };
}
