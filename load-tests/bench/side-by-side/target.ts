import type { Load, Measurement } from '../../shared/generator/drive';
import type { Workload } from './workloads';

/** A door of Toolgate, or a proxy, in front of the echo server. */
export interface Target {
  label: string;
  isProxy: boolean;
  upstream: Workload['upstream'];
  measure(
    workload: Workload,
    length: Pick<Load, 'seconds' | 'calls' | 'leadInSeconds'>,
  ): Promise<Measurement>;
}
