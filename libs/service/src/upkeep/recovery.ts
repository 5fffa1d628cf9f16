import { EventEmitter, once } from 'node:events';
import type { Database } from '../database/database';
import { whileLeased } from '../lease';
import type { Cleanup, Service, ServiceContext } from '../service';
import { StartError } from '../environment/settings';
import type { Restore } from './hooks';

/** Left among each service's facts by a restore, until that service has recovered. */
export const RESTORE_FACT = 'restore';

async function pendingRestore(database: Database): Promise<Restore | undefined> {
  const restore = (await database.facts.findOne({ _id: RESTORE_FACT }))?.value as Restore;
  if (restore?.is_complete !== false) return restore;
  throw new StartError(
    'A restore of this database did not finish. Run toolgate restore again, with --overwrite.',
  );
}

/** It comes before the service publishes anything, which would be dropped with those calls. */
export async function dropCallsFromBeforeRestore(
  database: Database,
  { bus, settings }: Pick<ServiceContext, 'bus' | 'settings'>,
): Promise<void> {
  const restore = await pendingRestore(database);
  if (restore === undefined) return;
  if (settings.streamReplicas === undefined) await bus.restores.untilDropped(restore.id);
  else await bus.restores.dropCallsBefore(restore.id);
}

/** Waits for this replica's turn, and does `work` in it. */
async function inTurn(context: ServiceContext, work: () => Promise<void>): Promise<void> {
  const cleanups: Cleanup[] = [];
  const onStop = (cleanup: Cleanup): Cleanup => {
    cleanups.unshift(cleanup);
    return cleanup;
  };
  const every: ServiceContext['every'] = (...job) => onStop(context.every(...job));
  const turn = new EventEmitter();
  const begun = once(turn, 'begun');
  try {
    await whileLeased({ ...context, onStop, every }, ['recovery'], async () => {
      turn.emit('begun');
      return () => undefined;
    });
    await begun;
    await work();
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

/** After a restore, no replica of a service starts until one of them has run its `afterRestore`. */
export async function recover(service: Service, context: ServiceContext): Promise<void> {
  const { database } = context;
  if ((await pendingRestore(database)) === undefined) return;
  await inTurn(context, async () => {
    const restore = await pendingRestore(database);
    if (restore === undefined) return;
    await service.afterRestore?.(context, restore);
    await database.facts.deleteOne({ _id: RESTORE_FACT });
  });
}
