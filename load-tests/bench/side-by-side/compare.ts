import { whole } from '../../shared/figures';
import { PROXY_NAMES } from '../../shared/targets/proxies';
import { figures, goals, type Comparison, type Result } from './report';
import { DOOR_NAMES, proxyTarget, toolgateTargets, type Target } from './targets';
import { WORKLOADS, type Workload, type WorkloadName } from './workloads';

export interface Plan {
  targets: string[];
  workloads: WorkloadName[];
  seconds: number;
  rounds: number;
  warmUpCalls: number;
  httpUpstream?: true;
}

/** Targets take turns, so that a slow spell of the machine falls on all of them alike. */
async function playRounds(targets: Target[], workload: Workload, plan: Plan): Promise<Result[]> {
  console.error(workload.title);
  // By calls and not by time, so that a slower target's code is as well compiled as a faster one's.
  const calls = Math.ceil(plan.warmUpCalls * workload.warmUpShare);
  for (const { measure } of targets) await measure(workload, { calls });

  const results: (Target & Result)[] = targets.map((target) => ({ ...target, rounds: [] }));
  for (let round = 1; round <= plan.rounds; round++) {
    for (const { label, measure, rounds } of results) {
      const measurement = await measure(workload, { seconds: plan.seconds });
      rounds.push(measurement);
      console.error(`  round ${round}, ${label}: ${whole(measurement.callsPerSecond)} calls/s`);
    }
  }
  return results;
}

export async function compare(folder: string, plan: Plan): Promise<void> {
  const chosen = (name: string): boolean => plan.targets.includes(name);
  const doors = DOOR_NAMES.filter(chosen);
  const toolgate =
    doors.length > 0 ? await toolgateTargets(folder, doors, plan.httpUpstream) : undefined;
  const proxies = await Promise.all(PROXY_NAMES.filter(chosen).map(proxyTarget));
  const targets = [...(toolgate?.targets ?? []), ...proxies];

  const comparisons: Comparison[] = [];
  for (const workload of plan.workloads.map((name) => WORKLOADS[name])) {
    comparisons.push({ workload, results: await playRounds(targets, workload, plan) });
  }

  console.log(`\nMedians of ${plan.rounds} x ${plan.seconds} s. Every answer was checked.\n`);
  console.log(comparisons.map(figures).join('\n\n'));
  if (toolgate && proxies.length > 0) console.log(`\n${goals(comparisons)}`);
  if (toolgate) console.log(`\n${await toolgate.findings()}`);
}
