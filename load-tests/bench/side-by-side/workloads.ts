import { prose } from '../../shared/prose';

/** A bound on Toolgate's figure as a multiple of the better proxy's. */
export interface Goal {
  label: string;
  figure: 'callsPerSecond' | 'p50Ms' | 'p99Ms';
  must: number;
  toward: number;
}

export interface Workload {
  title: string;
  connections: number;
  tool: 'echo' | 'save';
  padding?: string;
  /** Its part of `--warm-up-calls`. */
  warmUpShare: number;
  goals: Goal[];
}

export const WORKLOADS = {
  reads: {
    title: 'Reads, 64 connections',
    connections: 64,
    tool: 'echo',
    warmUpShare: 1,
    goals: [
      { label: 'calls/s at 64 connections', figure: 'callsPerSecond', must: 2, toward: 3 },
      { label: 'p99 at 64 connections', figure: 'p99Ms', must: 0.75, toward: 1 / 3 },
    ],
  },
  single: {
    title: 'Reads, 1 connection',
    connections: 1,
    tool: 'echo',
    warmUpShare: 0.02,
    goals: [{ label: 'median at 1 connection', figure: 'p50Ms', must: 4, toward: 2 }],
  },
  writes: {
    title: 'Unattended writes, 64 connections',
    connections: 64,
    tool: 'save',
    warmUpShare: 0.2,
    goals: [
      { label: 'calls/s of unattended writes', figure: 'callsPerSecond', must: 0.75, toward: 1.5 },
    ],
  },
  large: {
    title: '100 kB each way, 64 connections',
    connections: 64,
    tool: 'echo',
    // With its escapes and envelope, a request is 100 kB.
    padding: prose(97_000),
    warmUpShare: 0.01,
    goals: [{ label: 'calls/s with 100 kB', figure: 'callsPerSecond', must: 0.5, toward: 1 }],
  },
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;
export const WORKLOAD_NAMES = Object.keys(WORKLOADS) as WorkloadName[];
