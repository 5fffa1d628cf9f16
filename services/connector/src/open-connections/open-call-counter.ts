import { ShortLivedMap } from '@toolgate/bus';
import type { Upstream } from '../adapter';

/** Counts a link's calls, so that an upstream that is replaced is closed only after its last one. */
export class OpenCallCounter {
  private readonly counts = new ShortLivedMap<Upstream, number>();
  private readonly retired = new Set<Upstream>();
  private onNone?: () => void;

  has(upstream: Upstream): boolean {
    return (this.counts.get(upstream) ?? 0) > 0;
  }

  began(upstream: Upstream): void {
    this.counts.set(upstream, (this.counts.get(upstream) ?? 0) + 1);
  }

  ended(upstream: Upstream): void {
    const left = (this.counts.get(upstream) ?? 1) - 1;
    if (left > 0) return void this.counts.set(upstream, left);
    this.counts.delete(upstream);
    if (this.retired.delete(upstream)) void upstream.close();
    if (this.counts.size === 0) this.onNone?.();
  }

  /** Takes one waiter only. It resolves in time, since each call ends within its time-out. */
  async untilNone(): Promise<void> {
    if (this.counts.size > 0) await new Promise<void>((resolve) => (this.onNone = resolve));
  }

  async retire(upstream: Upstream): Promise<void> {
    if (this.has(upstream)) this.retired.add(upstream);
    else await upstream.close();
  }

  async closeRetired(): Promise<void> {
    const closings = [...this.retired].map((upstream) => upstream.close());
    this.retired.clear();
    await Promise.all(closings);
  }
}
