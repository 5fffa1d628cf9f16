import type { RequestListener } from 'node:http';
import { createNoopMeter } from '@opentelemetry/api';
import type { Sampling } from '@toolgate/bus';
import type { Cleanup } from '../service';
import { StartError, type Settings } from '../environment/settings';
import { Metrics } from './metrics';

type Variables = Record<string, string | undefined>;

const SAMPLER = /^(parentbased_)?(always_on|always_off|traceidratio)$/;

export function samplingOf(env: Variables): Sampling {
  const [, parentBased, kind] =
    SAMPLER.exec(env.OTEL_TRACES_SAMPLER || 'parentbased_always_on') ?? [];
  const share = kind === 'traceidratio' ? Number(env.OTEL_TRACES_SAMPLER_ARG || 1) : 1;
  if (kind === undefined || !(share >= 0 && share <= 1)) {
    throw new StartError(
      'Set OTEL_TRACES_SAMPLER to always_on, always_off or traceidratio, with or without ' +
        'parentbased_ before it, and OTEL_TRACES_SAMPLER_ARG to a share from 0 to 1.',
    );
  }
  return { ratio: kind === 'always_off' ? 0 : share, followsParent: parentBased !== undefined };
}

/** Unlike the SDK by itself, Toolgate exports nothing until a setting says where to. */
function exportersOf(signal: 'TRACES' | 'METRICS', env: Variables): string[] {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === 'true') return [];
  const endpoint = env[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`] || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const named = env[`OTEL_${signal}_EXPORTER`] || (endpoint ? 'otlp' : 'none');
  const exporters = named.split(',').map((name) => name.trim());
  return exporters.includes('none') ? [] : exporters;
}

const MEMORY = { name: 'toolgate_memory_bytes', help: 'The process’s resident memory.' };

/** `scrape` answers `/metrics`. The SDK is loaded only if something can read from it. */
export async function startTelemetry(
  name: string,
  { host, healthPort }: Settings,
  cleanups: Cleanup[],
): Promise<{ metrics: Metrics; scrape?: RequestListener }> {
  const isTracing = exportersOf('TRACES', process.env).length > 0;
  const exporters = exportersOf('METRICS', process.env);
  if (!isTracing && exporters.length === 0 && healthPort === undefined) {
    return { metrics: new Metrics(createNoopMeter()) };
  }

  const { exportMetrics, exportSpans, resourceOf } = await import('./exporters');
  const resource = resourceOf(name);
  if (isTracing) cleanups.push(await exportSpans(resource, samplingOf(process.env)));
  const { metrics, scrape, stop } = await exportMetrics(resource, { exporters, host });
  cleanups.push(stop);
  metrics.gauge(MEMORY, () => [[process.memoryUsage.rss()]]);
  return { metrics, scrape };
}
