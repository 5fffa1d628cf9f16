// What Node tells the script that runs under k6.

export type Traffic = 'everyTool' | 'checks' | 'rest' | 'mcp' | 'bus' | 'mix' | 'flood' | 'hang';

/** Calls of one kind that arrive at a fixed rate, however slowly they are answered. */
export interface Stage {
  name: string;
  traffic: Traffic;
  rate: number;
  startSecond: number;
  seconds: number;
  /** Its first seconds are checked but not timed, since connections are still being opened. */
  untimedSeconds?: number;
  p99Ms?: number;
  /** Whether 429 or 503 with `Retry-After` is a right answer. */
  mayBeTurnedAway?: true;
}

export interface Plan {
  url: string;
  secret: string;
  agents: number;
  tools: number;
  /** Makes this run's texts differ from those of every other. */
  run: string;
  /** A server in Node that signs NATS's nonces for k6, and makes the hanging upstream answer. */
  helperUrl: string;
  stages: Stage[];
}

export const COUNTERS = ['answered', 'wrong', 'acknowledged', 'ran', 'turned_away'] as const;
export type CounterName = (typeof COUNTERS)[number];

/** The name of one stage's metric. */
export const metricOf = (stage: Stage, what: CounterName | 'latency' | 'turning_away'): string =>
  `${stage.name}_${what}`;
