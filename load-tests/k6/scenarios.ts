import type { Stage, Traffic } from './plan';
import type { Run, StageResult } from './k6-runner';
import { peak, type MetricsSample } from './server-metrics';

export interface Scale {
  seconds: number;
  soakSeconds: number;
  /** Of each scenario's target rate. */
  ratePercent: number;
  /** The calls a second that the gateway is set to admit, for `flood` and `spike`. */
  admissionLimit: number;
}

export interface Scenario {
  stages(scale: Scale): Stage[];
  /** Its latency is also taken at other rates. */
  isSteady?: true;
  needsLimit?: true;
  /** Targets that span stages or concern the server, which k6's thresholds cannot state. */
  misses?(run: Run): (string | false)[];
}

const CALL_P99_MS = 40;
const MAX_MEGABYTES = 400;
/** Below this, a p99 that doubles is the machine's noise. */
const UNDISTURBED_P99_MS = 15;
const MAX_LAG_SECONDS = 5;
const RECOVERY_SECONDS = 5;
const UNTIMED_SECONDS = 1;
/** More than a connection sends at once, so that its queue is in use too. */
const HANGING_CALLS = 300;

const scaled = (rate: number, { ratePercent }: Scale): number =>
  Math.ceil((rate * ratePercent) / 100);

function first(name: string, traffic: Traffic, rate: number, seconds: number): Stage {
  const untimedSeconds = UNTIMED_SECONDS;
  return { name, traffic, rate, startSecond: 0, seconds: seconds + untimedSeconds, untimedSeconds };
}

function after(before: Stage, changes: Partial<Stage> & { name: string }): Stage {
  return { ...before, startSecond: before.startSecond + before.seconds, ...changes };
}

function steady(traffic: Traffic, rate: number, p99Ms: number): Scenario {
  return {
    isSteady: true,
    stages: (scale) => [{ ...first(traffic, traffic, scaled(rate, scale), scale.seconds), p99Ms }],
  };
}

const named = ({ stages }: Run, name: string): StageResult =>
  stages.find(({ stage }) => stage.name === name) as StageResult;

function missesOfOthers(run: Run): (string | false)[] {
  const [calm, others] = [named(run, 'calm'), named(run, 'others')];
  const isUndisturbed = others.p99Ms <= 2 * calm.p99Ms || others.p99Ms < UNDISTURBED_P99_MS;
  return [
    !isUndisturbed && 'the others’ p99 more than doubled',
    others.turnedAway > 0 && 'other agents were turned away',
  ];
}

const flood: Scenario = {
  needsLimit: true,
  stages({ admissionLimit: limit, seconds }) {
    const calm = first('calm', 'rest', Math.ceil(limit * 0.4), seconds);
    const others = after(calm, { name: 'others', mayBeTurnedAway: true });
    // Five times the half of the limit that one agent may use.
    return [
      calm,
      others,
      { ...others, name: 'flood', traffic: 'flood', rate: Math.ceil(limit * 2.5) },
    ];
  },
  misses: missesOfOthers,
};

const hang: Scenario = {
  stages(scale) {
    const calm = first('calm', 'rest', scaled(500, scale), scale.seconds);
    const others = after(calm, { name: 'others' });
    const rate = Math.ceil(scaled(HANGING_CALLS, scale) / others.seconds);
    return [calm, others, { ...others, name: 'hang', traffic: 'hang', rate }];
  },
  misses: missesOfOthers,
};

const spike: Scenario = {
  needsLimit: true,
  stages({ admissionLimit: limit, seconds }) {
    const calm = first('calm', 'rest', Math.ceil(limit / 2), seconds);
    const peaking = after(calm, { name: 'spike', rate: 5 * limit, mayBeTurnedAway: true });
    const recovering = after(peaking, {
      name: 'recovering',
      rate: calm.rate,
      seconds: Math.min(RECOVERY_SECONDS, seconds),
      untimedSeconds: 0,
    });
    const recovered = after(recovering, { name: 'recovered', seconds, p99Ms: CALL_P99_MS });
    return [calm, peaking, recovering, recovered];
  },
  misses: (run) => [
    !(named(run, 'spike').turningAwayP99Ms <= CALL_P99_MS) &&
      `turning away took over ${CALL_P99_MS} ms`,
    named(run, 'recovered').turnedAway > 0 && 'calls were still turned away after the spike',
  ],
};

/** The last quarter is held against the second, since the first is spent warming up. */
function soakMisses({ samples }: Run): (string | false)[] {
  const quarter = Math.ceil(samples.length / 4);
  const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)];
  const grew = (figure: keyof MetricsSample, factor: number): boolean =>
    peak(late, figure) > factor * peak(early, figure);
  return [
    grew('megabytes', 1.1) && 'memory grew by more than a tenth',
    grew('streamMegabytes', 1.5) && 'the call stream grew by more than half',
    peak(samples, 'lagSeconds') > MAX_LAG_SECONDS && `the record fell ${MAX_LAG_SECONDS} s behind`,
  ];
}

const mix = steady('mix', 500, CALL_P99_MS);

export const SCENARIOS = {
  checks: steady('checks', 2000, 25),
  rest: steady('rest', 1000, CALL_P99_MS),
  mcp: steady('mcp', 1000, CALL_P99_MS),
  bus: steady('bus', 1000, CALL_P99_MS),
  mix,
  hang,
  soak: {
    stages: (scale) => mix.stages({ ...scale, seconds: scale.soakSeconds }),
    misses: soakMisses,
  },
  flood,
  spike,
} satisfies Record<string, Scenario>;

export type ScenarioName = keyof typeof SCENARIOS;
export const SCENARIO_NAMES = Object.keys(SCENARIOS) as ScenarioName[];

/** What a run of the scenario missed. Every scenario is held to the limit on a process's memory. */
export function missesOf(scenario: Scenario, run: Run): string[] {
  return [
    ...run.misses,
    ...(scenario.misses?.(run) ?? []),
    peak(run.samples, 'megabytes') > MAX_MEGABYTES && `memory passed ${MAX_MEGABYTES} MB`,
  ].filter((miss) => miss !== false);
}

/** Calls each tool once, so that no scenario pays for a first call. */
export function warmUp(tools: number, rate: number): Stage[] {
  const seconds = Math.ceil(tools / rate);
  return [
    { name: 'warm_up', traffic: 'everyTool', rate, startSecond: 0, seconds, mayBeTurnedAway: true },
  ];
}
