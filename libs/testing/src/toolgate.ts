import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ToolgateClient } from '@toolgate/client';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import type { ServiceName } from '@toolgate/contracts/primitives';
import { testServers } from './servers';
import { temporaryDirectory } from './temporary-directory';
import {
  CheckingClient,
  fetchRaw,
  secretOf,
  withSecrets,
  type RawReply,
  type RawRequest,
} from './toolgate-client';
import { addressOf, Fleet, isDoor, slotsFor, type Processes, type Slot } from './toolgate-fleet';
import type { Environment } from './toolgate-process';

export interface ToolgateOptions {
  config: ConfigInput;
  env?: Environment;
  /** `one` (the default), or each service as its own process, with one replica unless it says. */
  processes?: Processes;
}

export interface TestToolgate {
  url: string;
  /** One for each gateway. */
  urls: string[];
  operatorKey: string;
  /** The settings that every process gets, with the addresses of NATS and MongoDB. */
  env: Environment;
  /** The configuration's folder, in which its commands run. */
  directory: string;
  /** A client that also checks each reply against its schema. */
  as(secret: string, url?: string): ToolgateClient;
  fetch(path: string, request?: RawRequest): Promise<RawReply>;
  /** The output of every process so far. */
  logs(): string;
  /** Ends every process (by SIGTERM unless it says) and starts again on the same data and ports. */
  restart(options?: { config?: ConfigInput; signal?: NodeJS.Signals }): Promise<void>;
  /** Sends SIGKILL, unless it says, to one replica (counted from 0) or to all of a service. */
  kill(
    service: ServiceName,
    options?: { signal?: NodeJS.Signals; replica?: number },
  ): Promise<void>;
  /** Starts the service's replicas that are not running. */
  startService(service: ServiceName): Promise<void>;
  stop(): Promise<void>;
}

/** Values mean the same in the file as over REST, so `${` is escaped. */
function asFile(config: ConfigInput): string {
  const escape = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll('${', () => '$${') : value;
  return JSON.stringify(config, escape, 2);
}

function replicasOf(slots: Slot[], service: ServiceName, replica?: number): Slot[] {
  const replicas = slots
    .filter(({ name }) => name === service)
    .filter((_, index) => replica === undefined || index === replica);
  if (replicas.length === 0) throw new Error(`No such ${service} process. See \`processes\`.`);
  return replicas;
}

/** Runs the built product as child processes, on servers of its own. */
export async function startToolgate(options: ToolgateOptions): Promise<TestToolgate> {
  const { processes = 'one' } = options;
  const servers = await testServers();
  const directory = temporaryDirectory();
  const slots = await slotsFor(processes);
  const urls = slots.filter(isDoor).map(addressOf);
  const url = urls[0] as string;
  const operatorKey = options.env?.TOOLGATE_OPERATOR_KEY ?? secretOf('the operator');
  const env = {
    ...servers.env,
    TOOLGATE_MASTER_KEY: secretOf('the master key'),
    TOOLGATE_PUBLIC_URL: url,
    // Some tests leave a call hanging on purpose.
    TOOLGATE_DRAIN_SECONDS: '5',
    ...options.env,
    TOOLGATE_OPERATOR_KEY: operatorKey,
  };
  const fleet = new Fleet(env, directory);
  const as = (token: string, at = url): ToolgateClient =>
    new CheckingClient({ url: at, token, retries: 0 });
  let config = withSecrets(options.config);

  async function start(): Promise<void> {
    try {
      if (processes === 'one') await writeFile(join(directory, 'toolgate.json'), asFile(config));
      await fleet.start(slots);
      if (processes !== 'one') await as(operatorKey).run(applyConfig, { config, directory });
    } catch (error) {
      await fleet.kill(slots, 'SIGKILL');
      const [reason] = String(error).split('\n');
      throw new Error(`Toolgate did not start. ${reason}\n${fleet.logs()}`, { cause: error });
    }
  }

  await start().catch(async (error: unknown) => {
    await servers.stop();
    throw error;
  });

  return {
    url,
    urls,
    operatorKey,
    env,
    directory,
    as,
    fetch: (path, request) => fetchRaw(new URL(path, url), request),
    logs: () => fleet.logs(),
    async restart({ config: changed, signal = 'SIGTERM' } = {}) {
      await fleet.kill(slots, signal);
      if (changed) config = withSecrets(changed);
      await start();
    },
    kill: (service, { signal = 'SIGKILL', replica } = {}) =>
      fleet.kill(replicasOf(slots, service, replica), signal),
    startService: (service) => fleet.start(replicasOf(slots, service)),
    async stop() {
      await fleet.kill(slots, 'SIGTERM');
      await servers.stop();
    },
  };
}
