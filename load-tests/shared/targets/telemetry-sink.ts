import { serveOnLoopback } from './loopback-server';

export interface TelemetrySink {
  /** Turns metrics on, and has 1% of traces exported. */
  env: Record<string, string>;
  received(): string;
}

/** Takes OTLP on loopback and only counts it. */
export async function startTelemetrySink(): Promise<TelemetrySink> {
  const counts = { traces: 0, metrics: 0 };
  const url = await serveOnLoopback((request, response) => {
    if (request.url === '/v1/traces') counts.traces += 1;
    if (request.url === '/v1/metrics') counts.metrics += 1;
    request.resume().on('end', () => response.end());
  });
  return {
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_TRACES_SAMPLER: 'parentbased_traceidratio',
      OTEL_TRACES_SAMPLER_ARG: '0.01',
      OTEL_METRICS_EXPORTER: 'otlp',
      OTEL_METRIC_EXPORT_INTERVAL: '5000',
      OTEL_LOGS_EXPORTER: 'none',
    },
    received: () => `${counts.traces} exports of traces and ${counts.metrics} of metrics`,
  };
}
