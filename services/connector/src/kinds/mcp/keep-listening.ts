import { setTimeout as delay } from 'node:timers/promises';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import type { Subscription } from './wire';

const BACKOFF: Backoff = { firstMs: 250, factor: 2, longestMs: 30_000 };

/** Some servers send a stream's headers only with its first event. */
const FIRST_ATTEMPT_WAIT_MS = 1000;

export interface Listening {
  /** Resolves to nothing if the server has no stream to offer, and rejects if it may have later. */
  subscribe(): Promise<Subscription | undefined>;
  /** The stream is back after a gap, in which notifications may have been missed. */
  resumed(): void;
  signal: AbortSignal;
}

/** Keeps a server's stream of notifications open. Resolves after the first attempt. */
export async function keepListening(listening: Listening): Promise<void> {
  const first = listening.subscribe();
  void resubscribe(first, listening);
  await Promise.race([
    first.catch(() => undefined),
    delay(FIRST_ATTEMPT_WAIT_MS, undefined, { ref: false }),
  ]);
}

async function resubscribe(
  first: Promise<Subscription | undefined>,
  { subscribe, resumed, signal }: Listening,
): Promise<void> {
  let attempt = first;
  for (let pauses = 0; ; pauses += 1) {
    const startedAt = performance.now();
    const subscription = await attempt.catch(() => 'failed' as const);
    if (subscription === undefined) return;
    if (subscription !== 'failed') {
      if (attempt !== first && !signal.aborted) resumed();
      await subscription.closed;
    }
    if (performance.now() - startedAt > BACKOFF.longestMs) pauses = 0;
    await delay(backoffMs(BACKOFF, pauses), undefined, { signal }).catch(() => undefined);
    if (signal.aborted) return;
    attempt = subscribe();
  }
}
