import { ValueType, type HrTime } from '@opentelemetry/api';
import type { Resource } from '@opentelemetry/resources';
import {
  AggregationTemporality,
  DataPointType,
  type HistogramMetricData,
  type MetricProducer,
} from '@opentelemetry/sdk-metrics';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { BUCKETS_SECONDS, type Histogram } from './histogram';
import { attributesOf, type Definition, type Histograms } from './metrics';

const hrTimeOf = (ms: number): HrTime => [Math.floor(ms / SECOND_MS), (ms % SECOND_MS) * 1e6];

function dataOf([definition, { byLabel }]: [Definition, Histogram]): HistogramMetricData {
  const { name, help: description } = definition;
  return {
    descriptor: { name, description, unit: '', valueType: ValueType.DOUBLE },
    aggregationTemporality: AggregationTemporality.CUMULATIVE,
    dataPointType: DataPointType.HISTOGRAM,
    dataPoints: [...byLabel].map(([label, { startedAt, counts, count, sum, min, max }]) => ({
      attributes: attributesOf(definition, [label]),
      startTime: hrTimeOf(startedAt),
      endTime: hrTimeOf(Date.now()),
      value: {
        buckets: { boundaries: BUCKETS_SECONDS, counts: [...counts] },
        count,
        sum,
        ...(count > 0 && { min, max }),
      },
    })),
  };
}

/** Gives a reader these histograms beside the SDK's own metrics. */
export function producerOf(
  histograms: Histograms,
  resource: Resource,
  scope: string,
): MetricProducer {
  return {
    async collect() {
      const metrics = [...histograms].map(dataOf);
      const scopeMetrics = metrics.length > 0 ? [{ scope: { name: scope }, metrics }] : [];
      return { resourceMetrics: { resource, scopeMetrics }, errors: [] };
    },
  };
}
