import { ValueType, type Attributes, type HrTime } from '@opentelemetry/api';
import { emptyResource } from '@opentelemetry/resources';
import {
  AggregationTemporality,
  DataPointType,
  type DataPoint,
  type MetricData,
  type MetricProducer,
} from '@opentelemetry/sdk-metrics';
import { SECOND_MS } from '@toolgate/contracts/common';
import { BUCKETS_MS, type Definition, type Histogram, type Metrics, type Reading } from './metrics';

type Period = Pick<DataPoint<number>, 'startTime' | 'endTime'>;

const hrTimeOf = (ms: number): HrTime => [Math.floor(ms / SECOND_MS), (ms % SECOND_MS) * 1e6];

function describe({
  name,
  help,
}: Definition): Pick<MetricData, 'descriptor' | 'aggregationTemporality'> {
  return {
    descriptor: { name, description: help, unit: '', valueType: ValueType.DOUBLE },
    aggregationTemporality: AggregationTemporality.CUMULATIVE,
  };
}

function attributesOf({ labels = [] }: Definition, values: string[]): Attributes {
  return Object.fromEntries(labels.map((label, index) => [label, values[index]]));
}

function pointsOf(
  definition: Definition,
  readings: Reading[],
  period: Period,
): DataPoint<number>[] {
  return readings.map(([value, ...labels]) => ({
    ...period,
    attributes: attributesOf(definition, labels),
    value,
  }));
}

function histogramData({ definition, byLabel }: Histogram, period: Period): MetricData {
  const boundaries = BUCKETS_MS.map((ms) => ms / SECOND_MS);
  const dataPoints = [...byLabel].map(([label, { counts, sumMs }]) => ({
    ...period,
    attributes: attributesOf(definition, [label]),
    value: {
      buckets: { boundaries, counts: [...counts] },
      sum: sumMs / SECOND_MS,
      count: counts.reduce((sum, count) => sum + count),
    },
  }));
  return { ...describe(definition), dataPointType: DataPointType.HISTOGRAM, dataPoints };
}

async function readAll(metrics: Metrics, startedAt: number): Promise<MetricData[]> {
  const gauges = await metrics.readGauges();
  const period = { startTime: hrTimeOf(startedAt), endTime: hrTimeOf(Date.now()) };
  return [
    ...gauges.map(([definition, readings]): MetricData => ({
      ...describe(definition),
      dataPointType: DataPointType.GAUGE,
      dataPoints: pointsOf(definition, readings, period),
    })),
    ...[...metrics.counters].map(([definition, counter]): MetricData => ({
      ...describe(definition),
      dataPointType: DataPointType.SUM,
      isMonotonic: true,
      dataPoints: pointsOf(definition, counter.read(), period),
    })),
    ...[...metrics.histograms.values()].map((histogram) => histogramData(histogram, period)),
  ];
}

export function producerOf(metrics: Metrics): MetricProducer {
  const startedAt = Date.now();
  return {
    async collect() {
      const all = await readAll(metrics, startedAt);
      const present = all.filter(({ dataPoints }) => dataPoints.length > 0);
      const scopeMetrics = [{ scope: { name: 'toolgate' }, metrics: present }];
      return { errors: [], resourceMetrics: { resource: emptyResource(), scopeMetrics } };
    },
  };
}
