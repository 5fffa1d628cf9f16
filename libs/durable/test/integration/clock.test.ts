import { HOUR_MS } from '@toolgate/contracts/primitives';
import { skewClock, useDatabase } from './database';

const { newClock } = useDatabase();

test('a process whose clock is right keeps its own times', async () => {
  expect(await newClock().fromLocal(1234)).toBe(1234);
});

test('the clock stays the database’s when the process’s is set forward and back', async () => {
  const clock = newClock();
  const start = await clock.now();
  for (const hours of [5, -3, 0]) {
    skewClock(hours * HOUR_MS);
    expect(((await clock.now()) - start) / HOUR_MS).toBeCloseTo(0, 1);
    expect(((await clock.fromLocal(Date.now() + HOUR_MS)) - start) / HOUR_MS).toBeCloseTo(1, 1);
  }
});
