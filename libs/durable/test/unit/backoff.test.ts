import fc from 'fast-check';
import { backoffMs } from '../../src/backoff';

const SEEDED = { seed: 16, numRuns: 200 };
const backoffs = fc.record({
  firstMs: fc.integer({ min: 1, max: 5000 }),
  factor: fc.double({ min: 1, max: 4, noNaN: true }),
  longestMs: fc.integer({ min: 5000, max: 3_600_000 }),
});

test('pauses grow by the factor until they reach the longest', () => {
  const backoff = { firstMs: 250, factor: 1.5, longestMs: 1000 };
  const pauses = [0, 1, 2, 3, 4, 1e6].map((earlier) => backoffMs(backoff, earlier));
  expect(pauses).toEqual([250, 375, 563, 844, 1000, 1000]);
});

test('a pause is whole, within its bounds, and no shorter than the one before', () => {
  const holds = fc.property(backoffs, fc.nat(5000), (backoff, earlier) => {
    const pauseMs = backoffMs(backoff, earlier + 1);
    expect(backoffMs(backoff, 0)).toBe(backoff.firstMs);
    expect(Number.isInteger(pauseMs)).toBe(true);
    expect(pauseMs).toBeGreaterThanOrEqual(backoffMs(backoff, earlier));
    expect(pauseMs).toBeLessThanOrEqual(backoff.longestMs);
  });
  fc.assert(holds, SEEDED);
});

test.each([
  [0.2, [1000, 1100, 1200]],
  [-0.5, [1000, 750, 500]],
])('a jitter of %d spreads even the longest pause', (jitter, pauses) => {
  const backoff = { firstMs: 100, factor: 2, longestMs: 1000, jitter };
  expect([0, 0.5, 1].map((chance) => backoffMs(backoff, 20, chance))).toEqual(pauses);
});
