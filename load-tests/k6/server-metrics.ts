import { setTimeout as sleep } from 'node:timers/promises';

export interface MetricsSample {
  second: number;
  megabytes: number;
  streamMegabytes: number;
  lagSeconds: number;
}

export const peak = (samples: MetricsSample[], figure: keyof MetricsSample): number =>
  Math.max(0, ...samples.map((sample) => sample[figure]));

/** Each figure is the highest that any of the processes reports. */
async function readSample(metricsUrls: string[], second: number): Promise<MetricsSample> {
  const pages = await Promise.all(metricsUrls.map(async (url) => (await fetch(url)).text()));
  const gauge = (name: string): number => {
    const line = new RegExp(`^${name}(?:\\{.*\\})? (\\S+)`, 'm');
    const values = pages.flatMap((page) => line.exec(page)?.[1] ?? []);
    if (values.length === 0) throw new Error(`${name} is not at ${metricsUrls.join(' or ')}.`);
    return Math.max(...values.map(Number));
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
  metricsUrls: string[],
): Promise<MetricsSample[]> {
  if (metricsUrls.length === 0) return [];
  const startedAt = performance.now();
  const done = work.then(Boolean, () => true);
  const samples: MetricsSample[] = [];
  do samples.push(await readSample(metricsUrls, (performance.now() - startedAt) / 1000));
  while (!(await Promise.race([done, sleep(1000)])));
  return samples;
}
