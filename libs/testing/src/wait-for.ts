import { setTimeout as sleep } from 'node:timers/promises';

const SHORTEST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 100;

/** Pauses for a tenth of the time since `startedAt`, so that a long wait leaves the CPU to others. */
export function pauseSince(startedAt: number): Promise<void> {
  const tenthMs = (performance.now() - startedAt) / 10;
  return sleep(Math.min(Math.max(tenthMs, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
}

type Truthy<Value> = Exclude<Value, false | null | 0 | ''>;

/**
 * Polls until `check` gives something truthy, and returns that. A check that throws is tried again.
 * Giving `undefined` counts as "not yet", so a check made of assertions ends with `return true`.
 */
export async function waitFor<Value>(
  check: () => Value | Promise<Value>,
  { timeoutMs = 20_000 }: { timeoutMs?: number } = {},
): Promise<NonNullable<Truthy<Value>>> {
  const startedAt = performance.now();
  for (;;) {
    try {
      const value = await check();
      if (value) return value as NonNullable<Truthy<Value>>;
      throw new Error(`Still ${String(value)} after ${timeoutMs} ms: ${check.toString()}`);
    } catch (error) {
      if (performance.now() - startedAt > timeoutMs) throw error;
    }
    await pauseSince(startedAt);
  }
}
