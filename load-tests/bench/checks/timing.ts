import { median, report } from '../../shared/figures';

const ROUNDS = 7;

/** The median time of one run, in milliseconds, over several rounds after one to warm up. */
export function medianMs(runsPerRound: number, run: () => unknown): number {
  const times: number[] = [];
  for (let round = 0; round <= ROUNDS; round += 1) {
    const start = performance.now();
    for (let count = 0; count < runsPerRound; count += 1) run();
    times.push((performance.now() - start) / runsPerRound);
  }
  return median(times.slice(1));
}

export function show(what: string, figure: number, unit: string, isMissed?: boolean): void {
  report(what, `${figure.toFixed(2).padStart(9)} ${unit}`, isMissed);
}
