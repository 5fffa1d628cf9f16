import { HOUR_MS, MINUTE_MS } from '@toolgate/contracts/primitives';
import { waitFor } from '@toolgate/testing';
import { DueWork } from '../../src';
import { skewClock, useDatabase } from './database';

const { newCollection, newClock } = useDatabase();
const LONG = { forMs: 10 * MINUTE_MS };

/** The ids that one pass claims. */
async function claimedBy(claimant, lease = LONG, room = Infinity) {
  const ids = [];
  await claimant.runOnce(
    () => (ids.length < room ? lease : undefined),
    ({ _id }) => ids.push(_id),
  );
  return ids;
}

describe.each([
  ['date', (instant) => new Date(instant)],
  ['milliseconds', (instant) => instant],
])('with due times stored as %s', (type, stored) => {
  let jobs, first, second;

  const add = (dueInMs) =>
    jobs.insertMany(
      Object.entries(dueInMs).map(([_id, ms]) => ({ _id, due: stored(Date.now() + ms) })),
    );

  beforeEach(() => {
    jobs = newCollection();
    [first, second] = [0, 1].map(() => new DueWork(jobs, newClock(), { name: 'due', type }));
  });

  test('tells how soon the first document is due', async () => {
    await jobs.insertOne({ _id: 'ended' });
    expect(await first.msUntilDue()).toBe(Infinity);
    await add({ later: 2 * HOUR_MS, sooner: HOUR_MS });
    expect(Math.round((await first.msUntilDue()) / HOUR_MS)).toBe(1);
    await add({ overdue: -HOUR_MS });
    expect(await first.msUntilDue()).toBeLessThan(0);
  });

  test('a pass claims what is due, the longest overdue first, while there is room', async () => {
    await add({ recent: -1, later: HOUR_MS, oldest: -2000, old: -1000 });
    await jobs.insertOne({ _id: 'ended' });
    expect(await claimedBy(first, LONG, 2)).toEqual(['oldest', 'old']);
    expect(await claimedBy(first)).toEqual(['recent']);
  });

  test('two claimants at once get each job once', async () => {
    const ids = Array.from({ length: 40 }, (_, index) => `job ${index}`);
    await add(Object.fromEntries(ids.map((id) => [id, -1])));
    const claimed = await Promise.all([claimedBy(first), claimedBy(second)]);
    expect(claimed.flat().sort()).toEqual(ids.sort());
  });

  test('of two that found the same job, one gets it', async () => {
    await add({ job: -1, later: HOUR_MS });
    const found = await first.findDue(10);
    expect(found).toMatchObject([{ _id: 'job' }]);
    const outcomes = [first, second].map((each) => each.claimFound(found[0], LONG));
    expect((await Promise.all(outcomes)).sort()).toEqual([false, true]);
  });

  test('a dead claimant’s job passes on, and it cannot renew the lease afterwards', async () => {
    await add({ job: -1 });
    await claimedBy(first, { forMs: 50, set: { holder: 'first' } }, 1);
    const lease = { ...LONG, set: { holder: 'second' } };
    await waitFor(async () => (await claimedBy(second, lease)).length === 1);
    expect(await first.renew({ holder: 'first' }, LONG)).toBe(false);
  });

  test('renewing keeps a job from others, and does not bring back one that has ended', async () => {
    await add({ job: -1 });
    expect(await first.renew({ _id: 'job' }, LONG)).toBe(true);
    expect(await claimedBy(second)).toEqual([]);

    await jobs.updateOne({ _id: 'job' }, { $unset: { due: true } });
    await first.renew({ _id: 'job' }, LONG);
    await first.release({ _id: 'job' });
    expect(await jobs.findOne()).toEqual({ _id: 'job' });
  });

  test('a lock has one holder, and a former holder cannot release it', async () => {
    const tries = await Promise.all([first, second].map((each) => each.lock({ _id: 'a' }, LONG)));
    const held = tries.filter(Boolean);
    expect(held).toHaveLength(1);

    await first.release(held[0]);
    expect(await second.lock({ _id: 'a' }, { forMs: HOUR_MS })).toBeDefined();
    await first.release(held[0]);
    expect(await first.lock({ _id: 'a' }, LONG)).toBeUndefined();
  });

  test('a process that is an hour behind or ahead neither loses a lease nor steals one', async () => {
    await add({ job: -MINUTE_MS });
    skewClock(-HOUR_MS);
    expect(await claimedBy(first)).toEqual(['job']);
    skewClock(HOUR_MS);
    expect(await claimedBy(second)).toEqual([]);
    expect(await second.lock({ _id: 'job' }, LONG)).toBeUndefined();
  });
});
