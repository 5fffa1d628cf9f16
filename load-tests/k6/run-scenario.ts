import { findMax } from './find-max';
import type { Stage } from './plan';
import type { K6Runner, Run, StageResult } from './k6-runner';
import { missesOf, SCENARIOS, type Scale, type Scenario, type ScenarioName } from './scenarios';

export interface Method extends Scale {
  stepSeconds: number;
  /** Whether a steady scenario is also played at lower rates, for its plot. */
  lowerRates: boolean;
  findMax?: true;
  correctnessOnly?: true;
}

export interface Outcome extends Run {
  name: ScenarioName;
  /** A steady scenario at each rate that was tried. */
  curve: StageResult[];
  maxRate?: number;
}

const LOWER_SHARES = [0.25, 0.5];

export const holds = ({ faults, misses }: Run): boolean => faults.length + misses.length === 0;

function showProgress({ stages, faults, misses }: Run): void {
  const figures = stages.map(({ stage, p99Ms }) => `${stage.rate}/s: p99 ${p99Ms.toFixed(1)} ms`);
  console.error(`  ${[...figures, ...faults, ...misses].join('; ')}`);
}

/** Runs one scenario at its target, and a steady one at other rates too. */
export async function runScenario(
  name: ScenarioName,
  runner: K6Runner,
  method: Method,
): Promise<Outcome> {
  const scenario: Scenario = SCENARIOS[name];
  const stages = scenario.stages(method);
  const [step] = scenario.stages({ ...method, seconds: method.stepSeconds }) as [Stage];
  const hasCurve = scenario.isSteady && !method.correctnessOnly;
  const curve: StageResult[] = [];
  const faults: string[] = [];

  async function runAt(rate: number): Promise<Run> {
    const run = await runner.run([{ ...step, rate }]);
    curve.push(...run.stages);
    showProgress(run);
    return run;
  }

  console.error(`Playing ${name}…`);
  for (const share of hasCurve && method.lowerRates ? LOWER_SHARES : []) {
    faults.push(...(await runAt(Math.ceil(step.rate * share))).faults);
  }
  const run = await runner.run(stages);
  showProgress(run);
  if (hasCurve) curve.push(...run.stages);
  if (scenario.needsLimit && run.stages.every(({ turnedAway }) => turnedAway === 0)) {
    faults.push('no call was turned away');
  }

  // Past its limit Toolgate may refuse, so there a wrong answer only means that the rate is too high.
  const holdsAt = async (rate: number): Promise<boolean> => holds(await runAt(rate));
  const maxRate =
    hasCurve && method.findMax
      ? await findMax({ rate: step.rate, holds: holds(run) }, holdsAt)
      : undefined;
  return {
    ...run,
    name,
    curve: curve.sort((left, right) => left.stage.rate - right.stage.rate),
    maxRate,
    faults: [...faults, ...run.faults],
    misses: method.correctnessOnly ? [] : missesOf(scenario, run),
  };
}
