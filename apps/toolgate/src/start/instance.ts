import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tell, UsageError } from '@toolgate/cli';
import { ToolgateError } from '@toolgate/contracts/errors';
import {
  findProgram,
  keptSecret,
  lockDataDirectory,
  SetupError,
  startMongo,
  startNats,
  type Server,
} from '@toolgate/servers';
import {
  answerProbe,
  listen,
  readSettings,
  sha256,
  StartError,
  startServices,
  type Cleanup,
  type Running,
  type Settings,
} from '@toolgate/service';
import { SERVICES } from '../services';
import { unlessAborted } from './interruption';

export interface InstanceOptions {
  dataDir: string;
  configFile: string;
  environment: Record<string, string | undefined>;
  interruption: AbortSignal;
}

export interface Instance {
  running: Running;
  settings: Settings;
  /** Waits for `work`, unless Toolgate is interrupted or one of its servers ends first. */
  during<Value>(work: Promise<Value>): Promise<Value>;
}

/** Stands for the address of a server that is not started yet. */
const EMBEDDED = 'embedded';

/** With a server gone, most steps of draining could only run into their time-outs. */
const CRIPPLED_DRAIN_MS = 3000;

/** Finds a taken port before anything slow, and answers probes until the gateway takes over. */
async function holdPort({ host, port }: Settings): Promise<{ port: number; release: Cleanup }> {
  const server = createServer((request, response) => {
    if (!answerProbe(request, response, () => false)) response.writeHead(503).end();
  });
  await listen(server, host, port);
  return {
    port: (server.address() as AddressInfo).port,
    release: () => server.close().closeAllConnections(),
  };
}

/** Each server that does start is added to `started`, even if the other fails. */
async function startServers(
  { natsUrl, mongodbUrl }: Settings,
  { dataDir, interruption }: InstanceOptions,
  started: Server[],
): Promise<Partial<Settings>> {
  const needs = { nats: natsUrl === EMBEDDED, mongo: mongodbUrl === EMBEDDED };
  // A download can take minutes, so unlike a launch it is not waited out after Ctrl-C.
  const programs = [
    needs.nats && findProgram('nats-server', tell),
    needs.mongo && findProgram('mongod', tell),
  ];
  await unlessAborted(interruption, Promise.all(programs));

  const options = { dataDir, onProgress: tell };
  const launches = [needs.nats && startNats(options), needs.mongo && startMongo(options)] as const;
  for (const launch of await Promise.allSettled(launches)) {
    if (launch.status === 'fulfilled' && launch.value) started.push(launch.value);
  }
  const [nats, mongo] = await Promise.all(launches);
  interruption.throwIfAborted();
  return {
    ...(nats && { natsUrl: nats.url, natsCreds: nats.creds, busClients: nats.clients }),
    ...(mongo && { mongodbUrl: mongo.url }),
    // No other replica can join, and a partition without a writer would have every call refused.
    ...(needs.nats && needs.mongo && { isSelfContained: true, recordPartitions: 1 }),
  };
}

function settingsFrom({ environment }: InstanceOptions, port?: number): Settings {
  return readSettings({
    ...environment,
    NATS_URL: environment.NATS_URL || EMBEDDED,
    MONGODB_URL: environment.MONGODB_URL || EMBEDDED,
    TOOLGATE_PORT: port?.toString() ?? environment.TOOLGATE_PORT,
  });
}

async function identityIn(dataDir: string, given: Settings): Promise<Partial<Settings>> {
  const oldKeyFile = join(dataDir, 'master.key.previous');
  const oldKey = existsSync(oldKeyFile) ? (await readFile(oldKeyFile, 'utf8')).trim() : undefined;
  return {
    previousMasterKey: given.previousMasterKey ?? oldKey,
    masterKey: given.masterKey ?? (await keptSecret(join(dataDir, 'master.key'))),
    // The lock makes this name unique to one process, and a copy of the directory gets another.
    instance: sha256(`${hostname()} ${await realpath(dataDir)}`).slice(0, 32),
  };
}

async function serve(
  settings: Settings,
  servers: Server[],
  interruption: AbortSignal,
  use: (instance: Instance) => Promise<void>,
): Promise<void> {
  const serverEnded = Promise.race(servers.map(({ exited }) => exited));
  const failure = serverEnded.then((why) => Promise.reject(new SetupError(`Stopped: ${why}`)));
  const starting = startServices(SERVICES, settings, { signal: interruption });
  const running = await Promise.race([starting, failure]);
  try {
    interruption.throwIfAborted();
    const during: Instance['during'] = (work) =>
      unlessAborted(interruption, Promise.race([work, failure]));
    await use({ running, settings, during });
  } finally {
    await Promise.race([running.stop(), serverEnded.then(() => sleep(CRIPPLED_DRAIN_MS))]);
  }
}

async function runInstance(
  options: InstanceOptions,
  use: (instance: Instance) => Promise<void>,
): Promise<void> {
  const { dataDir, configFile, interruption } = options;
  const wanted = settingsFrom(options);
  const lock = await lockDataDirectory(dataDir);
  const servers: Server[] = [];
  try {
    const held = await holdPort(wanted);
    const settings = {
      ...settingsFrom(options, held.port),
      dataDir,
      configFile,
      ...(await identityIn(dataDir, wanted)),
      ...(await startServers(wanted, options, servers).finally(held.release)),
    };
    await serve(settings, servers, interruption, use);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    await lock.release();
  }
}

/** Runs the servers and the services for as long as `use` does. An interruption is no failure. */
export async function withInstance(
  options: InstanceOptions,
  use: (instance: Instance) => Promise<void>,
): Promise<void> {
  try {
    await runInstance(options, use);
  } catch (error) {
    if (error === options.interruption.reason) return;
    const isExpected = [StartError, SetupError, ToolgateError].some(
      (kind) => error instanceof kind,
    );
    throw isExpected ? new UsageError((error as Error).message) : error;
  }
}
