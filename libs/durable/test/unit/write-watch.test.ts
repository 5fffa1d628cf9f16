import { jest } from '@jest/globals';
import { HOUR_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { mongo } from 'mongoose';
import { WriteWatch } from '../../src';

// Stands in for the answers to `hello`.
let lastWrite: object | undefined;
const database = { command: async () => ({ lastWrite }) } as unknown as mongo.Db;

function write(applied: number, ofMajority: number = applied) {
  lastWrite = { opTime: { ts: applied }, majorityOpTime: { ts: ofMajority } };
}

function watchedJob(dueInMs: number = Infinity) {
  const runOnce = jest.fn(async () => undefined);
  const poll = new WriteWatch(database).skipWhileIdle({ runOnce, msUntilDue: async () => dueInMs });
  async function runsAfterTwoPolls() {
    await poll();
    await poll();
    return runOnce.mock.calls.length;
  }
  return { runOnce, poll, runsAfterTwoPolls };
}

beforeEach(() => {
  jest.useFakeTimers();
  write(1);
});
afterEach(() => jest.useRealTimers());

test('a job runs once for each write, also for one that commits out of order', async () => {
  const { runsAfterTwoPolls } = watchedJob();
  expect(await runsAfterTwoPolls()).toBe(1);
  write(3, 1);
  expect(await runsAfterTwoPolls()).toBe(2);
  write(3, 3);
  expect(await runsAfterTwoPolls()).toBe(3);
});

test.each([
  ['when its work falls due', 5 * SECOND_MS, 5 * SECOND_MS],
  ['after a minute at the latest', HOUR_MS, 60 * SECOND_MS],
])('without a write, a job runs %s', async (_when, dueInMs, restMs) => {
  const { runsAfterTwoPolls } = watchedJob(dueInMs);
  await runsAfterTwoPolls();
  jest.advanceTimersByTime(restMs - 1);
  expect(await runsAfterTwoPolls()).toBe(1);
  jest.advanceTimersByTime(1);
  expect(await runsAfterTwoPolls()).toBe(2);
});

test('a run that failed is repeated', async () => {
  const { runOnce, poll, runsAfterTwoPolls } = watchedJob();
  runOnce.mockRejectedValueOnce(new Error('It failed.'));
  await expect(poll()).rejects.toThrow('It failed.');
  expect(await runsAfterTwoPolls()).toBe(2);
});

test('no run is skipped if the database does not tell of its writes', async () => {
  lastWrite = undefined;
  expect(await watchedJob().runsAfterTwoPolls()).toBe(2);
});
