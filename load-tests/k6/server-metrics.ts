import { setTimeout as sleep } from 'node:timers/promises';

export interface MetricsSample {
  second: number;
  megabytes: number;
  streamMegabytes: number;
  lagSeconds: number;
}

export const peak = (samples: MetricsSample[], figure: keyof MetricsSample): number =>
  Math.max(0, ...samples.map((sample) => sample[figure]));

async function readSample(metricsUrl: string, second: number): Promise<MetricsSample> {
  const text = await (await fetch(metricsUrl)).text();
  const gauge = (name: string): number => {
    const value = new RegExp(`^${name}(?:\\{.*\\})? (\\S+)`, 'm').exec(text)?.[1];
    if (value === undefined) throw new Error(`${metricsUrl} does not have ${name}.`);
    return Number(value);
  };
  return {
    second,
    megabytes: gauge('toolgate_memory_bytes') / 1e6,
    streamMegabytes: gauge('toolgate_call_stream_bytes') / 1e6,
    lagSeconds: gauge('toolgate_record_lag_seconds'),
  };
}

/** Reads Toolgate's own metrics once a second, until the work is done. */
export async function sampleMetricsDuring(
  work: Promise<unknown>,
  metricsUrl?: string,
): Promise<MetricsSample[]> {
  if (metricsUrl === undefined) return [];
  const startedAt = performance.now();
  const done = work.then(Boolean, () => true);
  const samples: MetricsSample[] = [];
  do samples.push(await readSample(metricsUrl, (performance.now() - startedAt) / 1000));
  while (!(await Promise.race([done, sleep(1000)])));
  return samples;
}
