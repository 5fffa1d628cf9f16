import { median, table, whole } from '../../shared/figures';
import type { Measurement } from '../../shared/generator/drive';
import type { Goal, Workload } from './workloads';

export interface Result {
  label: string;
  isProxy: boolean;
  rounds: Measurement[];
}

export interface Comparison {
  workload: Workload;
  results: Result[];
}

const medianOf = ({ rounds }: Result, figure: keyof Measurement): number =>
  median(rounds.map((round) => round[figure]));

const times = (ratio: number): string => `${Number(ratio.toFixed(2))}x`;

export function figures({ workload, results }: Comparison): string {
  const rows = results.map((result) => {
    const rates = result.rounds.map(({ callsPerSecond }) => callsPerSecond);
    return [
      result.label,
      whole(medianOf(result, 'callsPerSecond')),
      `${whole(Math.min(...rates))}-${whole(Math.max(...rates))}`,
      medianOf(result, 'p50Ms').toFixed(2),
      medianOf(result, 'p99Ms').toFixed(2),
      whole(medianOf(result, 'generatorMicros')),
    ];
  });
  return table([
    [workload.title, 'calls/s', 'range', 'p50 ms', 'p99 ms', 'generator µs/call'],
    ...rows,
  ]);
}

function goalRow({ label, figure, must, toward }: Goal, results: Result[]): string[] {
  const isRate = figure === 'callsPerSecond';
  const ofProxies = results.filter(({ isProxy }) => isProxy).map((it) => medianOf(it, figure));
  const best = isRate ? Math.max(...ofProxies) : Math.min(...ofProxies);
  const ratios = results
    .filter(({ isProxy }) => !isProxy)
    .map((door) => medianOf(door, figure) / best)
    .map((ratio) => times(ratio) + ((isRate ? ratio >= must : ratio <= must) ? '' : ' (missed)'));
  return [label, `${isRate ? 'at least' : 'at most'} ${times(must)}`, times(toward), ...ratios];
}

/** Each door against whichever proxy did best on that figure. Nothing, if either side is absent. */
export function goals(heading: string, comparisons: Comparison[]): string | undefined {
  const results = comparisons[0]?.results ?? [];
  const doors = results.filter(({ isProxy }) => !isProxy);
  if (doors.length === 0 || doors.length === results.length) return undefined;
  return table([
    [heading, 'Must', 'Toward', ...doors.map(({ label }) => label)],
    ...comparisons.flatMap(({ workload, results }) =>
      workload.goals.map((goal) => goalRow(goal, results)),
    ),
  ]);
}
