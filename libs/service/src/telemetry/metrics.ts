import type { Attributes, Meter, ObservableCallback } from '@opentelemetry/api';
import { waitAtMost } from '../lifecycle/wait-at-most';
import { Histogram } from './histogram';

const READ_TIMEOUT_MS = 3000;

export interface Definition {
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

export type Histograms = Map<Definition, Histogram>;

export function attributesOf({ labels = [] }: Definition, values: string[]): Attributes {
  const attributes: Attributes = {};
  labels.forEach((label, index) => (attributes[label] = values[index]));
  return attributes;
}

/** OpenTelemetry's instruments. A series starts at 0, or Prometheus would miss its first rise. */
export class Metrics {
  private readonly counters = new Map<Definition, Counter>();

  /** `histograms` is shared with whatever exports them. */
  constructor(
    private readonly meter: Meter,
    private readonly histograms: Histograms = new Map(),
  ) {}

  counter(definition: Definition, knownLabels: readonly string[] = []): Counter {
    let counter = this.counters.get(definition);
    if (counter) return counter;
    // Added up here, since the SDK's own counter would look up the series for every call.
    const totals = new Map<string, number>();
    this.meter
      .createObservableCounter(definition.name, { description: definition.help })
      .addCallback((result) => {
        for (const [label, total] of totals)
          result.observe(total, attributesOf(definition, [label]));
      });
    counter = {
      add: (label = '', amount = 1) => void totals.set(label, (totals.get(label) ?? 0) + amount),
    };
    for (const label of knownLabels) counter.add(label, 0);
    this.counters.set(definition, counter);
    return counter;
  }

  histogram(definition: Definition): Histogram {
    const histogram = this.histograms.get(definition) ?? new Histogram();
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
