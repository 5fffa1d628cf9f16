import { jest } from '@jest/globals';
import { pino } from 'pino';
import { onDemand } from '../../src/lifecycle/on-demand';

const log = pino({ level: 'silent' });

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('wakings that come together give one run, and a failure gives another', async () => {
  const work = jest.fn(async () => undefined).mockRejectedValueOnce(new Error('It failed.'));
  const { wake } = onDemand(100, work, log);
  await jest.advanceTimersByTimeAsync(1000);
  expect(work).toHaveBeenCalledTimes(0);
  wake();
  wake();
  await jest.advanceTimersByTimeAsync(100);
  expect(work).toHaveBeenCalledTimes(1);
  await jest.advanceTimersByTimeAsync(1000);
  expect(work).toHaveBeenCalledTimes(2);
});

test('nothing runs after a stop', async () => {
  const work = jest.fn(async () => undefined);
  const { wake, stop } = onDemand(100, work, log);
  wake();
  await stop();
  wake();
  await jest.advanceTimersByTimeAsync(1000);
  expect(work).not.toHaveBeenCalled();
});
