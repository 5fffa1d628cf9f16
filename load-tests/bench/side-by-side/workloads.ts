import { prose } from '../../shared/prose';

/** A bound on Toolgate's figure as a multiple of the best rival's. */
export interface Goal {
  label: string;
  figure: 'callsPerSecond' | 'p50Ms' | 'p99Ms';
  must: number;
  toward: number;
}

export interface Workload {
  title: string;
  connections: number;
  /** How the echo server is reached, which decides the rivals: the MCP proxies, or nginx. */
  upstream: 'stdio' | 'http';
  tool: 'echo' | 'save';
  padding?: string;
  /** Its part of `--warm-up-calls`. */
  warmUpShare: number;
  /** Its part of `--seconds`, if less than all. */
  timeShare?: number;
  goals: Goal[];
}

export const WORKLOADS = {
  reads: {
    title: 'Reads, 64 connections',
    connections: 64,
    upstream: 'stdio',
    tool: 'echo',
    warmUpShare: 1,
    goals: [
      { label: 'calls/s at 64 connections', figure: 'callsPerSecond', must: 1.5, toward: 2 },
      { label: 'p99 at 64 connections', figure: 'p99Ms', must: 1, toward: 0.5 },
    ],
  },
  single: {
    title: 'Reads, 1 connection',
    connections: 1,
    upstream: 'stdio',
    tool: 'echo',
    warmUpShare: 0.02,
    timeShare: 0.5,
    goals: [{ label: 'median at 1 connection', figure: 'p50Ms', must: 3.5, toward: 2.5 }],
  },
  writes: {
    title: 'Unattended writes, 64 connections',
    connections: 64,
    upstream: 'stdio',
    tool: 'save',
    warmUpShare: 0.1,
    goals: [
      { label: 'calls/s of unattended writes', figure: 'callsPerSecond', must: 0.75, toward: 1.25 },
    ],
  },
  large: {
    title: '100 kB each way, 64 connections',
    connections: 64,
    upstream: 'stdio',
    tool: 'echo',
    // With its escapes and envelope, a request is 100 kB.
    padding: prose(97_000),
    warmUpShare: 0.05,
    goals: [{ label: 'calls/s with 100 kB', figure: 'callsPerSecond', must: 0.5, toward: 1 }],
  },
  remote: {
    title: 'A server over HTTP, 64 connections',
    connections: 64,
    upstream: 'http',
    tool: 'echo',
    warmUpShare: 0.5,
    goals: [{ label: 'calls/s over HTTP', figure: 'callsPerSecond', must: 0.25, toward: 0.4 }],
  },
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;
export const WORKLOAD_NAMES = Object.keys(WORKLOADS) as WorkloadName[];
