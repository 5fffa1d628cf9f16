import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { json, text } from 'node:stream/consumers';
import { findProgram, signerOfSeed } from '@toolgate/servers';
import { onCleanUp } from '../shared/run-and-clean-up';
import { serveOnLoopback } from '../shared/targets/loopback-server';
import { built } from '../shared/targets/node-process';
import type { Workspace } from '../shared/targets/workspace';
import { metricOf, type CounterName, type Plan, type Stage } from './plan';
import { sampleMetricsDuring, type MetricsSample } from './server-metrics';

type Metrics = Record<
  string,
  { values: Record<string, number>; thresholds?: Record<string, { ok: boolean }> } | undefined
>;

export interface StageResult {
  stage: Stage;
  answered: number;
  wrong: number;
  turnedAway: number;
  p50Ms: number;
  p99Ms: number;
  turningAwayP99Ms: number;
}

export interface Run {
  stages: StageResult[];
  samples: MetricsSample[];
  counts: { acknowledged: number; recorded: number; ran: number; seen: number; succeeded: number };
  /** Wrong answers, and counts that disagree. */
  faults: string[];
  /** Thresholds of speed that were not held. */
  misses: string[];
}

/** Collecting k6's own garbage would take cores from Toolgate, and delay k6's timing. */
const GO_SETTINGS = {
  GOGC: 'off',
  GOMEMLIMIT: `${Math.floor(totalmem() / 4)}`,
  GOMAXPROCS: `${Math.max(1, availableParallelism() - 1)}`,
};

const THRESHOLDS_CROSSED = 99;
const KEPT_LOG_CHARACTERS = 1500;
const NOISE = /^.*(thresholds on metrics|load source map).*\n/gm;

const countOf = (metrics: Metrics, stage: Stage, name: CounterName): number =>
  metrics[metricOf(stage, name)]?.values.count ?? 0;

function resultOf(metrics: Metrics, stage: Stage): StageResult {
  const latency = metrics[metricOf(stage, 'latency')]?.values;
  return {
    stage,
    answered: countOf(metrics, stage, 'answered'),
    wrong: countOf(metrics, stage, 'wrong'),
    turnedAway: countOf(metrics, stage, 'turned_away'),
    p50Ms: latency?.med ?? NaN,
    p99Ms: latency?.['p(99)'] ?? NaN,
    turningAwayP99Ms: metrics[metricOf(stage, 'turning_away')]?.values['p(99)'] ?? NaN,
  };
}

function missesIn(metrics: Metrics, stages: Stage[]): string[] {
  const dropped = metrics.dropped_iterations?.values.count ?? 0;
  const isSlow = (stage: Stage): boolean =>
    Object.values(metrics[metricOf(stage, 'latency')]?.thresholds ?? {}).some(({ ok }) => !ok);
  return [
    ...stages.filter(isSlow).map(({ name, p99Ms }) => `p99 of ${name} is over ${p99Ms} ms`),
    ...(dropped > 0 ? [`${dropped} arrivals were dropped`] : []),
  ];
}

export function faultsIn({ stages, counts }: Pick<Run, 'stages' | 'counts'>): string[] {
  const { acknowledged, recorded, ran, seen, succeeded } = counts;
  const faults = stages.flatMap(({ stage, answered, wrong }) => {
    if (answered === 0) return `${stage.name} got no answer`;
    return wrong > 0 ? `${stage.name} got ${wrong} wrong answers` : [];
  });
  if (acknowledged !== recorded) faults.push(`${acknowledged} acknowledged, ${recorded} on record`);
  if (ran !== seen || ran !== succeeded) {
    faults.push(`${ran} answered as run, ${seen} seen upstream, ${succeeded} succeeded on record`);
  }
  return faults;
}

/** A credentials file holds a token and then a seed, each on the line after its heading. */
function loginWith(creds: string, nonce: string): { jwt: string; sig: string } {
  const [jwt = '', seed = ''] = creds.match(/(?<=-BEGIN .*\n).+/g) ?? [];
  return { jwt, sig: signerOfSeed(seed)(Buffer.from(nonce)).toString('base64url') };
}

/** Runs stages in k6, and compares its counts with the upstream's and the activity log's. */
export class K6Runner {
  private runs = 0;

  private constructor(
    private readonly program: string,
    private readonly helperUrl: string,
    readonly workspace: Workspace,
    private readonly metricsUrls: string[],
  ) {}

  static async open(workspace: Workspace, metricsUrls: string[]): Promise<K6Runner> {
    const helperUrl = await serveOnLoopback(async (request, response) => {
      if (request.url === '/recover') workspace.upstream.recover();
      if (request.url !== '/sign') return void response.end();
      const { creds, nonce } = (await json(request)) as { creds: string; nonce: string };
      response.end(JSON.stringify({ verbose: false, ...loginWith(creds, nonce) }));
    });
    return new K6Runner(await findProgram('k6', console.error), helperUrl, workspace, metricsUrls);
  }

  async run(stages: Stage[]): Promise<Run> {
    const { workspace } = this;
    const before = await workspace.settled();
    workspace.upstream.changes.clear();
    workspace.upstream.hang();
    const running = this.runK6(stages);
    const [metrics, samples] = await Promise.all([
      running,
      sampleMetricsDuring(running, this.metricsUrls),
    ]);
    workspace.upstream.recover();
    const after = await workspace.settled();

    const total = (name: CounterName): number =>
      stages.reduce((sum, stage) => sum + countOf(metrics, stage, name), 0);
    const counts = {
      acknowledged: total('acknowledged'),
      recorded: after.recorded - before.recorded,
      ran: total('ran'),
      seen: after.seen - before.seen,
      succeeded: after.succeeded - before.succeeded,
    };
    const results = stages.map((stage) => resultOf(metrics, stage));
    const faults = faultsIn({ stages: results, counts });
    if (workspace.upstream.repeatedChanges > 0) faults.push('a change was sent twice');
    return { stages: results, samples, counts, faults, misses: missesIn(metrics, stages) };
  }

  private async runK6(stages: Stage[]): Promise<Metrics> {
    const { deployment, secret, size } = this.workspace;
    const run = `r${++this.runs}`;
    const plan: Plan = {
      url: deployment.url,
      secret,
      ...size,
      run,
      helperUrl: this.helperUrl,
      stages,
    };
    // By default k6 reports its use to its makers, and opens a control port.
    const args = ['run', '--quiet', '--no-usage-report', '--address=', built('load-script.js')];
    const k6 = spawn(this.program, args, {
      env: { ...GO_SETTINGS, PLAN: JSON.stringify(plan) },
    });
    onCleanUp(() => void k6.kill('SIGKILL'));
    const [summary, log, [status]] = await Promise.all([
      text(k6.stdout),
      text(k6.stderr),
      once(k6, 'exit'),
    ]);
    const said = log.replace(NOISE, '').slice(0, KEPT_LOG_CHARACTERS);
    if (status !== 0 && status !== THRESHOLDS_CROSSED) throw new Error(`k6 failed:\n${said}`);
    if (log.includes('hint="script exception"')) throw new Error(`The script failed:\n${said}`);
    process.stderr.write(said);
    return JSON.parse(summary) as Metrics;
  }
}
