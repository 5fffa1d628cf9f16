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
  AggregationTemporality,
  InstrumentType,
  MeterProvider,
  PeriodicExportingMetricReader,
  type MetricProducer,
  type MetricReader,
  type PushMetricExporter,
} from '@opentelemetry/sdk-metrics';
import { enableSpans, randomHex, type Sampling } from '@toolgate/bus';
import { VERSION } from '@toolgate/contracts/primitives';
import type { Cleanup } from '../service';
import { producerOf } from './histogram-producer';
import { Metrics, type Histograms } from './metrics';

const SCOPE = 'toolgate';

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

/** If gauges were cumulative, the SDK would repeat a value for ever once it is no longer read. */
function temporalityOf(type: InstrumentType): AggregationTemporality {
  const isGauge = type === InstrumentType.OBSERVABLE_GAUGE;
  return isGauge ? AggregationTemporality.DELTA : AggregationTemporality.CUMULATIVE;
}

class PrometheusReader extends PrometheusExporter {
  override selectAggregationTemporality = temporalityOf;
}

async function otlpReader(metricProducers: MetricProducer[]): Promise<MetricReader> {
  const otlp = await otlpExporter();
  return new PeriodicExportingMetricReader({
    metricProducers,
    exportIntervalMillis: Number(process.env.OTEL_METRIC_EXPORT_INTERVAL) || 60_000,
    exporter: {
      export: (metrics, done) => otlp.export(metrics, done),
      forceFlush: () => otlp.forceFlush(),
      shutdown: () => otlp.shutdown(),
      selectAggregationTemporality: temporalityOf,
    },
  });
}

export async function exportMetrics(
  resource: Resource,
  { exporters, host }: { exporters: string[]; host: string },
): Promise<{ metrics: Metrics; scrape: RequestListener; stop: Cleanup }> {
  const histograms: Histograms = new Map();
  const metricProducers = [producerOf(histograms, resource, SCOPE)];
  const prometheus = new PrometheusReader({
    metricProducers,
    withoutScopeInfo: true,
    preventServerStart: !exporters.includes('prometheus'),
    host: process.env.OTEL_EXPORTER_PROMETHEUS_HOST || host,
  });
  const readers = exporters.includes('otlp')
    ? [prometheus, await otlpReader(metricProducers)]
    : [prometheus];
  const provider = new MeterProvider({ resource, readers });
  return {
    metrics: new Metrics(provider.getMeter(SCOPE), histograms),
    scrape: (request, response) => prometheus.getMetricsRequestHandler(request, response),
    stop: () => provider.shutdown(),
  };
}
