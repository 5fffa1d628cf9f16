import { setImmediate } from 'node:timers/promises';

const MIN_SLICE_MS = 0.5;

let sliceEndsAt = 0;

/**
 * Awaited between the steps of long work, so that live calls are not held up behind it. The longer
 * they keep the thread, the longer its next slice is, or it would fall behind under load.
 */
export async function giveWay(): Promise<void> {
  const pausedAt = performance.now();
  if (pausedAt < sliceEndsAt) return;
  await setImmediate();
  const now = performance.now();
  sliceEndsAt = now + Math.max(MIN_SLICE_MS, (now - pausedAt) / 2);
}
