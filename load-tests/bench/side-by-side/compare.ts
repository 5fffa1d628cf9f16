import { execFileSync } from 'node:child_process';
import { findProgram } from '@toolgate/servers';
import { whole } from '../../shared/figures';
import { startHttpUpstream } from '../../shared/targets/http-upstream';
import { PROXY_NAMES } from '../../shared/targets/proxies';
import { figures, goals, type Comparison, type Result } from './report';
import { nginxTarget, proxyTargets } from './rivals';
import type { Target } from './target';
import { DOOR_NAMES, toolgateTargets, type ToolgateUnderLoad } from './toolgate-targets';
import { WORKLOAD_NAMES, WORKLOADS, type Workload, type WorkloadName } from './workloads';

export interface Plan {
  targets: string[];
  workloads: WorkloadName[];
  seconds: number;
  rounds: number;
  warmUpCalls: number;
  httpUpstream?: true;
  separateProcesses?: true;
}

/**
 * Node discards compiled code after a few idle seconds. Each proxy has idled before its turn, and
 * of Toolgate's doors only the first has, so without a lead-in the others would have a head start.
 */
const LEAD_IN_SHARE = 0.5;

const GOAL_HEADINGS = { stdio: 'Against the better proxy', http: 'Against nginx' };

function workloadsOf({ workloads, httpUpstream }: Plan): Workload[] {
  const names = httpUpstream ? [...workloads, 'remote'] : workloads;
  return WORKLOAD_NAMES.filter((name) => names.includes(name)).map((name) => WORKLOADS[name]);
}

async function startTargets(
  folder: string,
  plan: Plan,
): Promise<{ targets: Target[]; toolgate?: ToolgateUnderLoad }> {
  const chosen = (name: string): boolean => plan.targets.includes(name);
  const upstreams = new Set(workloadsOf(plan).map(({ upstream }) => upstream));
  const targets: Target[] = [];

  let httpOrigin = upstreams.has('http') ? await startHttpUpstream() : undefined;
  if (httpOrigin && chosen('nginx')) {
    const nginx = await nginxTarget(folder, httpOrigin);
    if (nginx) targets.push(nginx);
    else httpOrigin = undefined;
  }
  if (upstreams.has('stdio')) {
    for (const name of PROXY_NAMES.filter(chosen)) targets.push(...(await proxyTargets(name)));
  }

  const doors = DOOR_NAMES.filter(chosen);
  if (doors.length === 0) return { targets };
  const toolgate = await toolgateTargets(folder, {
    doors,
    httpOrigin,
    separate: plan.separateProcesses,
  });
  return { targets: [...toolgate.targets, ...targets], toolgate };
}

/** By calls and not by time, so that a slower target's code is as well compiled as a faster one's. */
async function warmUp(targets: Target[], workload: Workload, plan: Plan): Promise<void> {
  // In two passes, since closing the connections makes Node discard some of what it has compiled.
  const calls = Math.ceil((plan.warmUpCalls * workload.warmUpShare) / 2);
  for (const { measure } of [...targets, ...targets]) await measure(workload, { calls });
}

/** Targets take turns, so that a slow spell of the machine falls on all of them alike. */
async function playRounds(targets: Target[], workload: Workload, plan: Plan): Promise<Result[]> {
  const seconds = plan.seconds * (workload.timeShare ?? 1);
  const leadInSeconds = seconds * LEAD_IN_SHARE;
  const results: (Target & Result)[] = targets.map((target) => ({ ...target, rounds: [] }));
  for (let round = 1; round <= plan.rounds; round++) {
    for (const { label, measure, rounds } of results) {
      const measurement = await measure(workload, { seconds, leadInSeconds });
      rounds.push(measurement);
      console.error(`  round ${round}, ${label}: ${whole(measurement.callsPerSecond)} calls/s`);
    }
  }
  return results;
}

async function describeToolgate({ separateProcesses }: Plan): Promise<string> {
  const program = await findProgram('nats-server', console.error);
  const version = /\d\S+/.exec(execFileSync(program, ['--version'], { encoding: 'utf8' }))?.[0];
  const layout = separateProcesses
    ? 'each service in its own process'
    : 'all services in one process';
  return `Toolgate ran on NATS ${version}, with ${layout}.`;
}

export async function compare(folder: string, plan: Plan): Promise<void> {
  const { targets, toolgate } = await startTargets(folder, plan);

  const comparisons: Comparison[] = [];
  for (const workload of workloadsOf(plan)) {
    const players = targets.filter(({ upstream }) => upstream === workload.upstream);
    if (players.length === 0) continue;
    console.error(workload.title);
    // The other workloads' own warm-ups are short, and build on that of the reads.
    const isCold = comparisons.length === 0 && workload !== WORKLOADS.reads;
    if (isCold) await warmUp(players, WORKLOADS.reads, plan);
    await warmUp(players, workload, plan);
    comparisons.push({ workload, results: await playRounds(players, workload, plan) });
  }

  console.log(`\nNode ${process.versions.node}. ${toolgate ? await describeToolgate(plan) : ''}`);
  console.log(
    `Medians of ${plan.rounds} x ${plan.seconds} s, or half as long at 1 connection. Every answer was checked.\n`,
  );
  console.log(comparisons.map(figures).join('\n\n'));
  for (const [upstream, heading] of Object.entries(GOAL_HEADINGS)) {
    const alike = comparisons.filter(({ workload }) => workload.upstream === upstream);
    const ratios = goals(heading, alike);
    if (ratios) console.log(`\n${ratios}`);
  }
  if (toolgate) console.log(`\n${await toolgate.findings()}`);
}
