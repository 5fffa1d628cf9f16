import { jest } from '@jest/globals';
import { MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { startBareService, testServers } from '@toolgate/testing';
import fc from 'fast-check';
import { Counter } from '../../src/limits/counter';
import { openWindows } from '../../src/limits/windows';
import { MIGRATIONS } from '../../src/migrations';
import { NEEDS } from '../../src/needs';

// Ahead of the real clock, so that MongoDB erases no window that is in use.
const START = Date.UTC(2100, 0, 1);
let servers, service, windows;
let keys = 0;

const limitOf = (calls) => ({ key: `k${keys++}`, workspace: 'acme', calls, windowMs: MINUTE_MS });

beforeAll(async () => {
  servers = await testServers();
  service = await startBareService(servers.env, { name: 'policy', needs: NEEDS });
  windows = await openWindows(service.context.database);
});
afterEach(() => jest.restoreAllMocks());
afterAll(async () => {
  await service?.stop();
  await servers?.stop();
});

/** How many of `calls` a replica clears at that time. */
async function cleared(counter, calls, afterMs) {
  jest.spyOn(Date, 'now').mockReturnValue(START + afterMs);
  const permits = await Promise.all(Array.from({ length: calls }, () => counter.take(Date.now())));
  return permits.filter((permit) => permit !== undefined).length;
}

test('a burst across the end of a minute does not get two minutes’ worth', async () => {
  const counter = new Counter(windows, limitOf(30));
  expect(await cleared(counter, 1, 0)).toBe(1);
  expect(await cleared(counter, 30, 59 * SECOND_MS)).toBe(29);
  expect(await cleared(counter, 30, 61 * SECOND_MS)).toBe(1);
  expect(await counter.fullUntil()).toBe(START + 119 * SECOND_MS);
  expect(await cleared(counter, 30, 119 * SECOND_MS)).toBe(29);
});

test('a lowered limit says when enough calls will have left the window', async () => {
  const limit = limitOf(3);
  const counter = new Counter(windows, limit);
  for (const second of [0, 10, 20]) await cleared(counter, 1, second * SECOND_MS);
  const lowered = new Counter(windows, { ...limit, calls: 2 });
  expect(await lowered.fullUntil()).toBe(START + 70 * SECOND_MS);
});

test('no minute holds more than the limit, and a refusal needs a full minute behind it', async () => {
  const burst = fc.record({
    pauseMs: fc.oneof(fc.nat(1500), fc.nat(40 * SECOND_MS)),
    replica: fc.nat(1),
    share: fc.constantFrom(0.001, 0.005, 0.3, 1),
  });
  const bursts = fc.array(burst, { minLength: 8, maxLength: 12 });
  const holds = fc.asyncProperty(fc.constantFrom(10, 3000), bursts, async (calls, steps) => {
    const limit = limitOf(calls);
    const replicas = [new Counter(windows, limit), new Counter(windows, limit)];
    const sent = [];
    const sentAfter = (from) => sent.reduce((sum, [at, count]) => sum + (at > from ? count : 0), 0);
    let now = 0;
    for (const { pauseMs, replica, share } of steps) {
      now += pauseMs;
      const wanted = Math.ceil(calls * share);
      const count = await cleared(replicas[replica], wanted, now);
      sent.push([now, count]);
      expect(sentAfter(now - MINUTE_MS)).toBeLessThanOrEqual(calls);
      // The other replica may hold a hundredth of the limit.
      const least = count < wanted ? calls * 0.99 : 0;
      expect(sentAfter(now - MINUTE_MS - 2 * SECOND_MS)).toBeGreaterThanOrEqual(least);
    }
  });
  await fc.assert(holds, { seed: 1, numRuns: 20, endOnFailure: true });
});

test('a count from a fixed window of format 1 holds until that window ends', async () => {
  const { database } = service.context;
  const limit = limitOf(30);
  const ends_at = new Date(START + 40 * SECOND_MS);
  const stored = { _id: limit.key, workspace: 'acme', ends_at, used: 28, granted: 1 };
  await database.storedAs('windows').insertOne(stored);
  await (await startBareService(servers.env, { name: 'policy', migrations: MIGRATIONS })).stop();

  const counter = new Counter(windows, limit);
  expect(await cleared(counter, 30, 0)).toBe(2);
  expect(await cleared(counter, 30, 40 * SECOND_MS)).toBe(28);
});

test('a counter is not idle while it finds out whether its limit is reached', async () => {
  const counter = new Counter(windows, limitOf(1));
  const now = Date.now();
  const learning = counter.learnIfFull(now);
  expect(counter.lastUsedAt).toBe(now);
  await learning;
});
