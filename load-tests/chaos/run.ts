import { ToolgateClient } from '@toolgate/client';
import { applyConfig } from '@toolgate/contracts/config';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { MONID_KEY, secretOf } from '@toolgate/testing';
import { readFinalState } from './final-state';
import { Callers } from './callers';
import { Cluster, MASTER_KEY, OPERATOR_KEY } from './cluster';
import { Faults } from './faults';
import { requireSmallDisk } from './full-disk';
import { Gateways } from './gateways';
import type { History } from './history';
import { Outsiders } from './outsiders';
import { Random } from './random';
import { OTHER_WORKSPACE, startUpstreams, TIGHT_PER_MINUTE, type Upstreams } from './upstreams';
import { Workload } from './workload';

export interface ChaosOptions {
  faults: number;
  seed: number;
  atOnce: number;
  replicas: number;
  rate: number;
  minutes: number;
  only?: RegExp;
  /** A folder for the servers' data. With it, the only fault is to fill its disk. */
  smallDisk?: string;
  /** The folder of the built services. */
  build: string;
  /** For the servers' data and the logs. */
  folder: string;
  /** Ends the faults early. What happened until then is still checked. */
  signal?: AbortSignal;
  onWave?(wave: Wave, total: number): void;
}

export interface Wave {
  faults: string[];
  recoveryMs: number;
}

export interface Run {
  waves: Wave[];
  /** Why the faults were broken off, if Toolgate did not come back. */
  failure?: string;
  history: History;
}

const SECRETS = [
  ...['owner', 'proven', 'novice', 'leaver', 'aide', 'cleo'].map(secretOf),
  ...[MONID_KEY, MASTER_KEY, OPERATOR_KEY],
];

/** Three lost replies in a row pause a connection, by design, until somebody resumes it. */
async function resumePaused(owner: ToolgateClient): Promise<void> {
  const { items } = await owner.run('connections.list', {});
  for (const { id } of items.filter(({ paused_until }) => paused_until !== undefined)) {
    console.error(`The connection ${id} was paused, and is being resumed.`);
    await owner.run('connections.resume', { id });
  }
}

async function runWithFaults(
  cluster: Cluster,
  upstreams: Upstreams,
  options: ChaosOptions,
): Promise<Run> {
  const url = cluster.gateways[0] as string;
  const owner = new ToolgateClient({ url, token: secretOf('owner') });
  const operator = new ToolgateClient({ url, token: OPERATOR_KEY });
  for (const config of [upstreams.config, OTHER_WORKSPACE]) {
    await operator.run(applyConfig, { config, directory: options.folder });
  }

  const gateways = new Gateways(cluster.gateways);
  const outsiders = new Outsiders(gateways);
  const callers = new Callers(gateways, outsiders);
  const workload = new Workload(callers, cluster.gateways.length);
  const faults = new Faults(cluster, upstreams, new Random(`faults ${options.seed}`), options);
  await workload.timeToService();
  const startedAt = Date.now();
  const isOver = (): boolean =>
    options.signal?.aborted || Date.now() - startedAt > options.minutes * MINUTE_MS;
  const waves: Wave[] = [];
  let failure: string | undefined;
  workload.start(new Random(`workload ${options.seed}`), options.rate);
  try {
    for (let total = 0; total < options.faults && !isOver();) {
      const hit = await faults.wave(Math.min(options.atOnce, options.faults - total));
      resumePaused(owner).catch(() => undefined);
      const wave = { faults: hit, recoveryMs: await workload.timeToService() };
      waves.push(wave);
      total += hit.length;
      options.onWave?.(wave, total);
      await cluster.ready();
    }
  } catch (error) {
    failure = (error as Error).message;
  }
  await workload.stop();
  const elapsedMs = Date.now() - startedAt;

  const finalState = await readFinalState(
    owner,
    new ToolgateClient({ url, token: secretOf('cleo') }),
  );
  await outsiders.readEveryList();
  const history: History = {
    ...finalState,
    outsiderReplies: outsiders.outsiderReplies,
    intents: callers.intents,
    arrivals: upstreams.arrivals,
    vendorChargedMicros: upstreams.chargedMicros(),
    limit: { perMinute: TIGHT_PER_MINUTE, elapsedMs },
    crashes: cluster.crashes,
    logs: cluster.logs(),
    secrets: SECRETS,
  };
  return { waves, failure, history };
}

/** Runs the workload through waves of faults, and gathers what everybody saw. */
export async function runChaos(options: ChaosOptions): Promise<Run> {
  if (options.smallDisk) await requireSmallDisk(options.smallDisk);
  const upstreams = await startUpstreams();
  const cluster = new Cluster(options.build, options.folder, options.smallDisk);
  try {
    await cluster.start(options.replicas);
    return await runWithFaults(cluster, upstreams, options);
  } finally {
    await cluster.stop();
    await upstreams.stop();
  }
}
