import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Settings } from '@toolgate/service';

/** Forgetting each agent between its calls would leave garbage that only a full collection frees. */
const UNUSED_AFTER_MS = 10 * SECOND_MS;

/** What a gateway, or one agent at it, has in use. A second's worth of calls may come at once. */
export class AdmissionUsage {
  private openCalls = 0;
  private openBytes = 0;
  /** Calls taken lately. It drains at the allowed rate. */
  private recentCalls = 0;
  private drainedAt = 0;

  constructor(private readonly limits: Settings['admission']['agent']) {}

  /** What one more call would exceed, if anything. A lone call fits whatever its size. */
  excess(now: number, bytes: number): string | undefined {
    const { callsPerSecond, openCalls, openBytes } = this.limits;
    this.drain(now);
    if (this.recentCalls + 1 > callsPerSecond) return 'too many calls a second';
    if (this.openCalls >= openCalls) return 'too many open calls';
    if (this.openCalls > 0 && this.openBytes + bytes > openBytes) {
      return 'too many large calls open';
    }
    return undefined;
  }

  take(bytes: number): void {
    this.recentCalls += 1;
    this.openCalls += 1;
    this.openBytes += bytes;
  }

  release(bytes: number): void {
    this.openCalls -= 1;
    this.openBytes -= bytes;
  }

  isUnused(now: number): boolean {
    return this.openCalls === 0 && now - this.drainedAt > UNUSED_AFTER_MS;
  }

  private drain(now: number): void {
    const seconds = Math.max(0, now - this.drainedAt) / SECOND_MS;
    this.recentCalls = Math.max(0, this.recentCalls - seconds * this.limits.callsPerSecond);
    this.drainedAt = now;
  }
}
