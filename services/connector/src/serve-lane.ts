import type { Lane as LaneName } from '@toolgate/contracts/common';
import { syncConnection } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { waitAtMost, type Cleanup, type ServiceContext } from '@toolgate/service';
import { startAdapters } from './adapter/start';
import { serveReads } from './catalogue/serve-reads';
import { NAMED_IN_FILE, type Place } from './connection/address';
import type { Keys } from './connection/keys';
import { Lane } from './connection/lane';
import type { Claims } from './dispatch/claims';
import { Dispatcher } from './dispatch/dispatcher';
import { Guard } from './dispatch/guard';
import { startPaidCalls } from './monid/start';
import { tryConnection } from './operations/store';
import type { Sessions } from './session/start';

/** Opens a lane's connections and sends its calls, until the clean-up is run. */
export async function serveLane(
  context: ServiceContext,
  name: LaneName,
  { keys, claims, sessions }: { keys: Keys; claims: Claims; sessions: Sessions },
): Promise<Cleanup> {
  const lane = new Lane(context, keys, sessions, name);
  if (name === 'shared') await startAdapters(context, lane);
  const paid = name === 'shared' ? await startPaidCalls(context, lane) : undefined;
  const cancellations = await context.bus
    .followCancellations(({ workspace, id }) => lane.cancel(workspace, id))
    .catch(async (error: unknown) => {
      await lane.close();
      throw error;
    });
  const guard = new Guard(context, lane, cancellations);
  const dispatcher = new Dispatcher(context, lane, guard, claims, paid);

  const stopSyncing = context.serve(syncConnection[name], async ({ id, again }, { workspace }) => {
    const place = { workspace, id };
    if (!lane.movedTo(place)) {
      const link = found(lane.linkTo(place), `connection "${id}"`);
      await (again ? link.sync() : link.tried());
    }
    // The attempt itself may have moved it.
    if (lane.movedTo(place)) await tryConnection(context, place, { again: false });
    return {};
  });

  const drain = await context.bus.calls
    .consume(name, async ({ event, body }, isRedelivered) => {
      if (event.type !== 'decided' || event.decision.verdict !== 'run') return;
      await dispatcher.dispatch(event.call, event.decision, body, isRedelivered);
    })
    .catch(async (error: unknown) => {
      cancellations.stop();
      await stopSyncing();
      await lane.close();
      throw error;
    });

  const stopReading = serveReads(context, lane, keys.sealer);
  const stopListening = context.bus.listen<Place>(NAMED_IN_FILE, (place) =>
    lane.linkTo(place)?.namedInFile(),
  );

  return async () => {
    await stopListening();
    await stopSyncing();
    await stopReading();
    const drained = drain();
    await waitAtMost(context.settings.drainMs, drained);
    cancellations.stop();
    await lane.close();
    await drained;
  };
}
