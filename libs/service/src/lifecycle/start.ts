import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { Bus, randomHex } from '@toolgate/bus';
import { WriteWatch } from '@toolgate/durable';
import { ConnectionStates, type mongo } from 'mongoose';
import { destination, pino } from 'pino';
import { openContext, type Host } from './context';
import { connectDatabase, SELF_CONTAINED_APP } from '../database/database';
import { idleCheckpointPauser, LOOK_FOR_IDLE_MS } from '../database/idle-checkpoints';
import { eraseDeletedWorkspaces, serveCopyErasure } from '../upkeep/erasure';
import { tuneHeap } from './heap';
import { answerProbe, listen } from './listen';
import { faultsOf, unless, type ReadinessCheck } from './readiness';
import { repeat } from './repeat';
import { kindsReadBy, type Cleanup, type Service } from '../service';
import { readSettings, StartError, type Settings } from '../environment/settings';
import { reach, StartUp, type Patience } from './start-up';
import { startTelemetry } from '../telemetry/start';
import {
  abandonedTransactionSweeper,
  LOOK_FOR_ABANDONED_MS,
} from '../database/abandoned-transactions';
import { recover } from '../upkeep/recovery';
import { waitAtMost } from './wait-at-most';

const STOP_STEP_MS = 5000;

const READY = {
  name: 'toolgate_ready',
  help: '1 while this process can do the service’s work.',
  labels: ['component'],
};

export interface Running {
  bus: Bus;
  /** `/readyz` fails until this is called. */
  markReady(): void;
  isReady(): boolean;
  stop(): Promise<void>;
}

function nameOf(services: Service[]): string {
  return services.length === 1 ? `toolgate-${services[0]?.name}` : 'toolgate';
}

async function openHost(services: Service[], settings: Settings, shared: Shared): Promise<Host> {
  const { log, cleanups } = shared;
  const name = nameOf(services);
  const { natsUrl: url, natsCreds: creds, streamReplicas: replicas, isSelfContained } = settings;
  const bus = await reach(
    'NATS_URL',
    Bus.connect({ url, creds, replicas, name, log, isEmbedded: isSelfContained }),
  );
  cleanups.push(() => bus.close());
  const appName = isSelfContained ? SELF_CONTAINED_APP : undefined;
  const connection = await reach('MONGODB_URL', connectDatabase(settings.mongodbUrl, appName));
  cleanups.push(() => connection.close());
  const writes = new WriteWatch(connection.db as mongo.Db);
  if (isSelfContained) {
    const admin = connection.getClient().db('admin');
    cleanups.push(repeat(LOOK_FOR_IDLE_MS, await idleCheckpointPauser(admin, writes), log));
  } else {
    // Only another process can leave a transaction behind.
    cleanups.push(repeat(LOOK_FOR_ABANDONED_MS, abandonedTransactionSweeper(connection), log));
  }

  const follower = bus.followSettings([...new Set(services.flatMap(kindsReadBy))]);
  cleanups.push(() => follower.stop());
  shared.readinessChecks.push(
    unless(() => bus.isConnected, 'It has lost NATS.'),
    unless(() => connection.readyState === ConnectionStates.connected, 'It has lost MongoDB.'),
    // `isCurrent` sets off a confirmation when one is due, and the next probe sees how it ended.
    unless(() => follower.isCurrent() || !follower.isFailing, 'It cannot confirm its settings.'),
  );
  const instance = settings.instance ?? randomHex(16);
  return { ...shared, settings, instance, bus, connection, writes, follower };
}

type Shared = Pick<Host, 'log' | 'cleanups' | 'metrics' | 'readinessChecks'>;

async function serveProbes(
  host: string,
  port: number,
  checks: ReadinessCheck[],
  scrape?: RequestListener,
): Promise<Cleanup> {
  const isReady = (): boolean => faultsOf(checks).length === 0;
  const explain = (): string => faultsOf(checks).join(' ');
  const server = createServer((request, response) => {
    if (scrape && request.url === '/metrics') scrape(request, response);
    else if (!answerProbe(request, response, isReady, explain)) response.writeHead(404).end();
  });
  await listen(server, host, port);
  return () => void server.close();
}

async function runCleanups(
  { cleanups, log }: Pick<Host, 'cleanups' | 'log'>,
  drainMs: number,
  kept: number = 0,
): Promise<void> {
  for (const cleanup of cleanups.splice(kept).reverse()) {
    try {
      await waitAtMost(drainMs + STOP_STEP_MS, cleanup());
    } catch (err) {
      log.warn({ err }, 'A step of stopping failed');
    }
  }
  log.flush();
}

async function openServices(
  services: Service[],
  settings: Settings,
  shared: Shared,
  startUp: StartUp,
): Promise<Bus> {
  const host = await openHost(services, settings, shared);
  if (settings.streamReplicas === undefined) {
    await startUp.waitFor('the audit service to make the streams', () =>
      host.bus.backlog.ofReaders(),
    );
  }
  const opening = services.map(async (service) => ({
    service,
    context: await openContext(service, host),
  }));
  // After a failure, none may still be opening when the others are closed.
  await Promise.allSettled(opening);
  const opened = await Promise.all(opening);
  // Services start in any order, so the owners of some records may not be there yet.
  await startUp.waitFor('the services whose settings it needs', host.follower.confirm);
  for (const { service, context } of opened) {
    await recover(service, context);
    startUp.throwIfStopped();
    serveCopyErasure(service, context);
    await service.start(context);
    eraseDeletedWorkspaces(context);
  }
  return host.bus;
}

/** Starts services in this process, in the order given. They stop in the reverse order. */
export async function startServices(
  services: Service[],
  settings: Settings,
  patience: Patience = {},
): Promise<Running> {
  tuneHeap();
  const log = pino({ level: settings.logLevel }, destination({ dest: 2, sync: false }));
  const startUp = new StartUp(log, patience);
  let isServing = false;
  const readinessChecks = [
    unless(() => isServing, 'It is starting or stopping.'),
    () => startUp.obstacle,
  ];
  const cleanups: Cleanup[] = [];
  const isReady = (): boolean => faultsOf(readinessChecks).length === 0;

  function stop(): Promise<void> {
    isServing = false;
    return runCleanups({ cleanups, log }, settings.drainMs);
  }

  try {
    const { metrics, scrape } = await startTelemetry(nameOf(services), settings, cleanups);
    metrics.gauge(READY, () => services.map(({ name }) => [Number(isReady()), name]));
    if (settings.healthPort !== undefined) {
      cleanups.push(await serveProbes(settings.host, settings.healthPort, readinessChecks, scrape));
    }
    const kept = { cleanups: cleanups.length, checks: readinessChecks.length };
    const bus = await startUp.persist(
      () => openServices(services, settings, { log, cleanups, metrics, readinessChecks }, startUp),
      async () => {
        readinessChecks.splice(kept.checks);
        await runCleanups({ cleanups, log }, settings.drainMs, kept.cleanups);
      },
    );
    return { bus, markReady: () => (isServing = true), isReady, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A signal lets a start finish its step and then stops it, since it may have taken work. */
async function runUntil(signal: AbortSignal, service: Service): Promise<void> {
  const patience = { waitsForServers: true, signal };
  const running = await startServices([service], readSettings(process.env), patience);
  if (!signal.aborted) {
    running.markReady();
    await once(signal, 'abort');
  }
  await running.stop();
}

/** The whole of a service's entry point. */
export async function runService(service: Service): Promise<void> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    await runUntil(stopping.signal, service);
    process.exit(0);
  } catch (error) {
    const wasStopped = stopping.signal.aborted && error === stopping.signal.reason;
    if (!wasStopped) console.error(error instanceof StartError ? error.message : error);
    process.exit(wasStopped ? 0 : 1);
  }
}
