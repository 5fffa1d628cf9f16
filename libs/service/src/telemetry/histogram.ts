import { SECOND_MS } from '@toolgate/contracts/primitives';

export const BUCKETS_SECONDS = [
  0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800,
];

/** One series of a histogram. */
export class Durations {
  readonly startedAt = Date.now();
  /** For each bucket, and then for what is above them all. */
  readonly counts: number[] = Array.from({ length: BUCKETS_SECONDS.length + 1 }, () => 0);
  count = 0;
  sum = 0;
  min = Infinity;
  max = 0;

  add(durationMs: number): void {
    // Times come from several machines' clocks, so a short one may seem negative.
    const seconds = Math.max(durationMs, 0) / SECOND_MS;
    let bucket = 0;
    while (seconds > (BUCKETS_SECONDS[bucket] ?? Infinity)) bucket += 1;
    this.counts[bucket] = (this.counts[bucket] ?? 0) + 1;
    this.count += 1;
    this.sum += seconds;
    this.min = Math.min(this.min, seconds);
    this.max = Math.max(this.max, seconds);
  }
}

/**
 * Counted here and handed to the SDK at each collection. Its own histogram looks up the series for
 * every value, and each call gives it three.
 */
export class Histogram {
  readonly byLabel = new Map<string, Durations>();

  of(label: string): Durations {
    const durations = this.byLabel.get(label) ?? new Durations();
    this.byLabel.set(label, durations);
    return durations;
  }
}
