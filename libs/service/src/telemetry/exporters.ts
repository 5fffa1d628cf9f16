import type { RequestListener } from 'node:http';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
  type Resource,
} from '@opentelemetry/resources';
import {
  MeterProvider,
  PeriodicExportingMetricReader,
  type MetricReader,
  type PushMetricExporter,
} from '@opentelemetry/sdk-metrics';
import { enableSpans, randomHex, type Sampling } from '@toolgate/bus';
import { VERSION } from '@toolgate/contracts/common';
import type { Cleanup } from '../service';
import type { Metrics } from './metrics';
import { producerOf } from './producer';

/** The standard `OTEL_*` settings override these. The command line is left out: it may hold keys. */
export function resourceOf(name: string): Resource {
  const own = {
    'service.name': name,
    'service.version': VERSION,
    'service.instance.id': randomHex(16),
  };
  return defaultResource()
    .merge(resourceFromAttributes(own))
    .merge(detectResources({ detectors: [envDetector] }));
}

export async function exportSpans(resource: Resource, sampling: Sampling): Promise<Cleanup> {
  const { NodeSDK, tracing } = await import('@opentelemetry/sdk-node');
  const sdk = new NodeSDK({
    resource,
    autoDetectResources: false,
    // Only calls that the door has chosen ever reach the SDK.
    sampler: new tracing.AlwaysOnSampler(),
    // No span is ever made current, and hooks on promises would slow every call. The SDK takes
    // null to mean none, though its types do not say so.
    contextManager: null as never,
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  enableSpans(sampling);
  return () => sdk.shutdown();
}

async function otlpExporter(): Promise<PushMetricExporter> {
  const { env } = process;
  switch (env.OTEL_EXPORTER_OTLP_METRICS_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL) {
    case 'grpc':
      return new (await import('@opentelemetry/exporter-metrics-otlp-grpc')).OTLPMetricExporter();
    case 'http/json':
      return new (await import('@opentelemetry/exporter-metrics-otlp-http')).OTLPMetricExporter();
    default:
      return new (await import('@opentelemetry/exporter-metrics-otlp-proto')).OTLPMetricExporter();
  }
}

export async function exportMetrics(
  resource: Resource,
  metrics: Metrics,
  { exporters, host }: { exporters: string[]; host: string },
): Promise<{ scrape: RequestListener; stop: Cleanup }> {
  const metricProducers = [producerOf(metrics)];
  const prometheus = new PrometheusExporter({
    metricProducers,
    withoutScopeInfo: true,
    preventServerStart: !exporters.includes('prometheus'),
    host: process.env.OTEL_EXPORTER_PROMETHEUS_HOST || host,
  });
  const readers: MetricReader[] = [prometheus];
  if (exporters.includes('otlp')) {
    const exportIntervalMillis = Number(process.env.OTEL_METRIC_EXPORT_INTERVAL) || 60_000;
    const exporter = await otlpExporter();
    readers.push(
      new PeriodicExportingMetricReader({ exporter, metricProducers, exportIntervalMillis }),
    );
  }
  const provider = new MeterProvider({ resource, readers });
  return {
    scrape: (request, response) => prometheus.getMetricsRequestHandler(request, response),
    stop: () => provider.shutdown(),
  };
}
