import type { Attributes, Meter, ObservableCallback } from '@opentelemetry/api';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { waitAtMost } from '../lifecycle/wait-at-most';

const READ_TIMEOUT_MS = 3000;

const BUCKETS_SECONDS = [
  0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800,
];

interface Definition {
  name: string;
  help: string;
  /** Their values come from a fixed list, never from a workspace, an agent or a tool. */
  labels?: string[];
}

/** A value, and the values of its labels. */
type Reading = [value: number, ...labels: string[]];

interface Counter {
  add(label?: string, amount?: number): void;
}

interface Histogram {
  of(label: string): { add(durationMs: number): void };
}

function attributesOf({ labels = [] }: Definition, values: string[]): Attributes {
  const attributes: Attributes = {};
  labels.forEach((label, index) => (attributes[label] = values[index]));
  return attributes;
}

/** OpenTelemetry's instruments. A series starts at 0, or Prometheus would miss its first rise. */
export class Metrics {
  private readonly counters = new Map<Definition, Counter>();
  private readonly histograms = new Map<Definition, Histogram>();

  constructor(private readonly meter: Meter) {}

  counter(definition: Definition, knownLabels: readonly string[] = []): Counter {
    let counter = this.counters.get(definition);
    if (counter) return counter;
    const instrument = this.meter.createCounter(definition.name, { description: definition.help });
    counter = {
      add: (label = '', amount = 1) => instrument.add(amount, attributesOf(definition, [label])),
    };
    for (const label of knownLabels) counter.add(label, 0);
    this.counters.set(definition, counter);
    return counter;
  }

  histogram(definition: Definition): Histogram {
    let histogram = this.histograms.get(definition);
    if (histogram) return histogram;
    const instrument = this.meter.createHistogram(definition.name, {
      description: definition.help,
      advice: { explicitBucketBoundaries: BUCKETS_SECONDS },
    });
    histogram = {
      of(label) {
        const attributes = attributesOf(definition, [label]);
        // Opens the series, and counts nothing.
        instrument.record(NaN, attributes);
        // Times come from several machines' clocks, so a short one may seem negative.
        return { add: (ms) => instrument.record(Math.max(ms, 0) / SECOND_MS, attributes) };
      },
    };
    this.histograms.set(definition, histogram);
    return histogram;
  }

  /**
   * `read` runs at each collection, until the function that this gives is called. If it fails or is
   * slow, the gauge is left out: in an outage, the others matter most.
   */
  gauge(definition: Definition, read: () => Reading[] | Promise<Reading[]>): () => void {
    const { name, help: description } = definition;
    const instrument = this.meter.createObservableGauge(name, { description });
    const observe: ObservableCallback = async (result) => {
      const reading = Promise.resolve()
        .then(read)
        .catch(() => undefined);
      for (const [value, ...labels] of (await waitAtMost(READ_TIMEOUT_MS, reading)) ?? []) {
        result.observe(value, attributesOf(definition, labels));
      }
    };
    instrument.addCallback(observe);
    return () => instrument.removeCallback(observe);
  }
}
