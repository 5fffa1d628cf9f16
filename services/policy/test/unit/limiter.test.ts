import { DAY_MS, MINUTE_MS } from '@toolgate/contracts/primitives';
import { Limiter } from '../../src/limits/limiter';

const AHEAD = 50;

function situationWith(limits) {
  return {
    workspace: { id: 'acme' },
    agent: { id: 'aide', limits },
    tool: { connection: { id: 'notes' }, limits: {} },
  };
}

/** Stands in for the database, so that a test can act at the very moment that a query is open. */
function limiterOver({ isFull }) {
  const database = { taken: 0, duringTake: async () => {}, duringRead: async () => {} };
  const roomIn = ({ windowMs }, now) => ({ left: isFull ? 0 : 5000, fullUntil: now + windowMs });
  const limiter = new Limiter({
    async take(limit, wanted, now) {
      await database.duringTake();
      const issued = isFull ? 0 : wanted + AHEAD;
      database.taken += issued;
      return { ...roomIn(limit, now), issued, slice: 1, usableUntil: now + DAY_MS };
    },
    async read(limit, now) {
      await database.duringRead();
      return roomIn(limit, now);
    },
    async giveBack(_limit, count) {
      database.taken -= count;
    },
  });
  return { limiter, database };
}

test('the longest wait is given, though its counter is dropped while it is read', async () => {
  const { limiter, database } = limiterOver({ isFull: true });
  database.duringRead = () => limiter.releaseIdle(Date.now() + MINUTE_MS);
  const reached = await limiter.take(situationWith({ per_minute: 1, per_day: 1 }), Date.now());
  expect(reached.setting).toBe('agents.aide.limits.per_day');
});

test('the longest wait is given just after its limit was changed', async () => {
  const { limiter } = limiterOver({ isFull: true });
  await limiter.peek(situationWith({ per_minute: 1, per_day: 2 }), Date.now());
  const reached = await limiter.take(situationWith({ per_minute: 1, per_day: 1 }), Date.now());
  expect(reached.setting).toBe('agents.aide.limits.per_day');
});

test.each([
  ['as idle', (limiter) => limiter.releaseIdle(Date.now() + MINUTE_MS)],
  ['for a new limit', (limiter) => limiter.peek(situationWith({ per_day: 9000 }), Date.now())],
])('a counter that is dropped %s while it takes permits gives the rest back', async (_, drop) => {
  const { limiter, database } = limiterOver({ isFull: false });
  database.duringTake = () => drop(limiter);
  expect(await limiter.take(situationWith({ per_day: 8000 }), Date.now())).toBeUndefined();
  await limiter.releaseIdle(Infinity);
  expect(database.taken).toBe(1);
});
