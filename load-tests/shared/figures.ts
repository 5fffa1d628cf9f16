export const whole = (value: number): string => Math.round(value).toLocaleString('en');

/** The first row is the heading. */
export function table([heading = [], ...rows]: string[][]): string {
  return [heading, heading.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** By nearest rank. */
export function percentile(values: number[], fraction: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.ceil(sorted.length * fraction) - 1] ?? NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

/** How often each name occurs, as in "2 failed, 5 succeeded". */
export function tally(names: string[]): string {
  const countOf = (name: string): number => names.filter((each) => each === name).length;
  return [...new Set(names)]
    .sort()
    .map((name) => `${countOf(name)} ${name}`)
    .join(', ');
}

/** Prints one line. A missed target makes the benchmark end with status 1. */
export function report(what: string, figure: string, isMissed: boolean = false): void {
  console.log(`  ${what.padEnd(48)} ${figure}${isMissed ? '  (misses its target)' : ''}`);
  if (isMissed) process.exitCode = 1;
}

export function reportP95(what: string, timesMs: number[], targetMs: number): void {
  const [p50, p95] = [median(timesMs), percentile(timesMs, 0.95)];
  report(what, `p50 ${p50.toFixed(1)} ms, p95 ${p95.toFixed(1)} ms`, p95 >= targetMs);
}
