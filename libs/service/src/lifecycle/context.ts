import { setTimeout as sleep } from 'node:timers/promises';
import {
  NobodyListeningError,
  ReadModels,
  snapshotOf,
  type Bus,
  type SettingsFollower,
} from '@toolgate/bus';
import { statusOf } from '@toolgate/contracts/operation';
import { VERSION } from '@toolgate/contracts/primitives';
import type { WriteWatch } from '@toolgate/durable';
import type { Connection } from 'mongoose';
import type { Logger } from 'pino';
import { guardConnection } from '../read-models/connection-guard';
import { Database } from '../database/database';
import { openSealer } from '../crypto/master-key';
import { faultsOf, type ReadinessCheck } from './readiness';
import { onDemand } from './on-demand';
import { repeat } from './repeat';
import { assertMayAsk, collectionsOf } from '../needs';
import { RecordStore } from '../records/record-store';
import { Versions } from '../records/versions';
import { kindsReadBy, type Cleanup, type Service, type ServiceContext } from '../service';
import type { Settings } from '../environment/settings';
import type { Metrics } from '../telemetry/metrics';
import { migrate } from '../upkeep/migrations';
import { dropCallsFromBeforeRestore } from '../upkeep/recovery';

const OUTBOX_RETRY_MS = 1000;

/** Longer than it takes for a dead replica's lease to pass to another. */
const PATIENCE_MS = 8000;
const ASK_AGAIN_MS = 100;

/** What the services in one process share. */
export interface Host {
  settings: Settings;
  instance: string;
  log: Logger;
  bus: Bus;
  connection: Connection;
  writes: WriteWatch;
  follower: SettingsFollower;
  cleanups: Cleanup[];
  metrics: Metrics;
  readinessChecks: ReadinessCheck[];
}

async function untilHeard<Output>(ask: () => Promise<Output>, patienceMs: number): Promise<Output> {
  const giveUpAt = Date.now() + patienceMs;
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof NobodyListeningError) || Date.now() > giveUpAt) throw error;
      await sleep(ASK_AGAIN_MS);
    }
  }
}

/** Opens a service's data and starts to serve its records, which others need in order to start. */
export async function openContext(service: Service, host: Host): Promise<ServiceContext> {
  const { settings, instance, bus, cleanups, readinessChecks } = host;
  const models = new ReadModels(host.follower, kindsReadBy(service));
  const log = host.log.child({ service: service.name });
  const database = new Database(host.connection, service.name, collectionsOf(service.needs));
  await dropCallsFromBeforeRestore(database, host);
  await migrate(service, database);
  const records = await RecordStore.open(database, bus, service.name, service.owns);
  const versions = new Versions(records, async () => {
    await records.outbox.runOnce();
    await models.confirm();
  });

  function untilStop(cleanup: Cleanup): Cleanup {
    cleanups.push(cleanup);
    return cleanup;
  }

  const poll: ServiceContext['poll'] = (intervalMs, job) =>
    untilStop(repeat(intervalMs, host.writes.skipWhileIdle(job), log));

  const ask: ServiceContext['ask'] = async (operation, caller, input) => {
    assertMayAsk(service, operation);
    return bus.requests.ask(operation, caller, input, models.sequence);
  };

  const faults = (): string[] => faultsOf(readinessChecks);
  untilStop(
    bus.requests.serve(statusOf(service.name), () => ({ version: VERSION, faults: faults() })),
  );

  if (service.owns.length > 0) {
    untilStop(bus.requests.serve(snapshotOf(service.name), ({ kinds }) => records.snapshot(kinds)));
    poll(OUTBOX_RETRY_MS, records.outbox);
  }

  return {
    settings,
    instance,
    log,
    bus,
    database,
    records,
    versions,
    models,
    metrics: host.metrics,
    serve: (operation, handle) =>
      untilStop(
        bus.requests.serveAnswers(
          operation,
          async ({ input, caller, settings_sequence, preconditions }) => {
            if (!models.isCurrent(settings_sequence)) await models.confirm();
            guardConnection(models, operation, input, caller);
            if (preconditions === undefined) return { output: await handle(input, caller) };
            const request = { input, caller, preconditions };
            return versions.answer(operation, request, (checked) => handle(input, checked));
          },
        ),
      ),
    ask,
    askPatiently: (operation, caller, input, patienceMs = PATIENCE_MS) =>
      untilHeard(() => ask(operation, caller, input), patienceMs),
    every: (intervalMs, work) => untilStop(repeat(intervalMs, work, log)),
    poll,
    onDemand(delayMs, work) {
      const { wake, stop } = onDemand(delayMs, work, log);
      untilStop(stop);
      return wake;
    },
    onStop: untilStop,
    beforeErasing: [],
    openSealer: () => openSealer(service, settings, { database, records }),
    addReadinessCheck: (check) => readinessChecks.push(check),
    isReady: () => faults().length === 0,
  };
}
