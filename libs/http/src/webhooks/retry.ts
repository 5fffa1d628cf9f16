import { DAY_MS, HOUR_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import { parseRetryAfterMs } from '../retry-after';
import type { Failure } from './failure';

const BACKOFF: Backoff = { firstMs: SECOND_MS, factor: 3, longestMs: HOUR_MS, jitter: 0.2 };
const GIVE_UP_MS = DAY_MS;

/** The time before which the receiver wants no message, if its `Retry-After` names one. */
export function retryAfter(header: unknown, now: number): number | undefined {
  const waitMs = parseRetryAfterMs(header, now, GIVE_UP_MS);
  return waitMs ? now + waitMs : undefined;
}

export interface Tried {
  /** When the message was made. */
  since: number;
  /** Those before this one. */
  attempts: number;
}

/** When to try again, if at all. `chance` is between 0 and 1, and spreads retries out. */
export function nextAttempt(
  failure: Failure,
  { since, attempts }: Tried,
  now: number,
  chance: number,
): number | undefined {
  if (failure.isPermanent) return undefined;
  const at = Math.max(now + backoffMs(BACKOFF, attempts, chance), failure.notBefore ?? 0);
  return at > since + GIVE_UP_MS ? undefined : at;
}
