import { HOUR_MS, MINUTE_MS } from '@toolgate/contracts/primitives';
import { FixedWindows } from '../../src';
import { skewClock, useDatabase } from './database';

const { newCollection, newClock } = useDatabase();
const ONE = { amount: 1, windowMs: 10 * MINUTE_MS };
let stored, first, second;

beforeEach(() => {
  stored = newCollection();
  const fields = { count: 'tries', end: 'ends_at' };
  [first, second] = [0, 1].map(() => new FixedWindows(stored, newClock(), fields));
});

test('additions from two replicas at once each get a count of their own', async () => {
  const added = await Promise.all([first, second, first, second].map((each) => each.add('a', ONE)));
  expect(added.map(({ count }) => count).sort()).toEqual([1, 2, 3, 4]);
});

test('a stored window goes on until its end, and then counts anew', async () => {
  const ends_at = new Date(Date.now() + 5 * MINUTE_MS);
  await stored.insertOne({ _id: 'open', tries: 7, ends_at });
  await stored.insertOne({ _id: 'over', tries: 7, ends_at: new Date(0) });
  const addition = { ...ONE, amount: 3, set: { owner: '$tries' } };

  await first.add('open', addition);
  expect(await stored.findOne({ _id: 'open' })).toMatchObject({
    tries: 10,
    ends_at,
    owner: '$tries',
  });
  expect(await first.add('over', addition)).toEqual({ count: 3, leftMs: ONE.windowMs });
});

test('a process whose clock is ahead does not end a window early', async () => {
  await first.add('a', ONE);
  skewClock(HOUR_MS);
  expect(await second.add('a', ONE)).toMatchObject({ count: 2 });
});

test('no more is given back than was counted', async () => {
  await first.add('a', ONE);
  await first.giveBack('a');
  await first.giveBack('a');
  expect(await first.add('a', ONE)).toMatchObject({ count: 1 });
});
