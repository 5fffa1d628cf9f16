// Runs under k6, and plays the stages of the plan that it is given.
import execution from 'k6/execution';
import http from 'k6/http';
import type { Options, Scenario } from 'k6/options';
import { metricOf, type Stage } from '../plan';
import { overBus } from './over-bus';
import { OVER_HTTP } from './over-http';
import { plan, Tally } from './tally';

const LEAST_USERS = 50;

/** No arrival is dropped unless answers take this long. */
const SLOWEST_SECONDS = 0.2;

const tallies = new Map(plan.stages.map((stage) => [stage.name, new Tally(stage)]));

function scenarioOf({ traffic, rate, seconds, startSecond }: Stage): Scenario {
  const startTime = `${startSecond}s`;
  if (traffic === 'bus') {
    return { executor: 'per-vu-iterations', startTime, maxDuration: `${seconds + 300}s` };
  }
  const users = rate * (traffic === 'hang' ? seconds : SLOWEST_SECONDS);
  return {
    executor: 'constant-arrival-rate',
    startTime,
    rate,
    duration: `${seconds}s`,
    preAllocatedVUs: Math.max(LEAST_USERS, Math.ceil(users) + 1),
    gracefulStop: '90s',
  };
}

function recoveryFrom({ startSecond, seconds }: Stage): [string, Scenario] {
  const startTime = `${startSecond + seconds}s`;
  return ['recover', { executor: 'per-vu-iterations', exec: 'recover', startTime }];
}

function thresholdsOf(stage: Stage): [string, string[]][] {
  return [
    [metricOf(stage, 'wrong'), ['count==0']],
    [metricOf(stage, 'latency'), stage.p99Ms ? [`p(99)<=${stage.p99Ms}`] : []],
  ];
}

export const options: Options = {
  scenarios: Object.fromEntries([
    ...plan.stages.map((stage) => [stage.name, scenarioOf(stage)]),
    ...plan.stages.filter(({ traffic }) => traffic === 'hang').map(recoveryFrom),
  ]),
  thresholds: Object.fromEntries(plan.stages.flatMap(thresholdsOf)),
  summaryTrendStats: ['med', 'p(99)', 'max'],
  systemTags: [],
  noCookiesReset: true,
};

export function recover(): void {
  http.post(`${plan.helperUrl}/recover`);
}

export function handleSummary({ metrics }: { metrics: unknown }): Record<string, string> {
  return { stdout: JSON.stringify(metrics) };
}

/** k6 builds this object anew each time that it is asked for, though its fields are always current. */
let scenario: typeof execution.scenario | undefined;

export default function arrive(): Promise<void> | void {
  scenario ??= execution.scenario;
  const tally = tallies.get(scenario.name) as Tally;
  const { traffic } = tally.stage;
  if (traffic === 'bus') return overBus(tally);
  OVER_HTTP[traffic](tally, scenario.iterationInTest);
}
