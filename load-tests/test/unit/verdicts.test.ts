import { findMax } from '../../k6/find-max';
import { faultsIn } from '../../k6/k6-runner';
import { missesOf, SCENARIOS } from '../../k6/scenarios';

const agreeing = { acknowledged: 9, recorded: 9, ran: 7, seen: 7, succeeded: 7 };
const stage = (name, figures) => ({ stage: { name }, answered: 9, wrong: 0, ...figures });

test.each(Object.keys(agreeing))('a run is wrong if only its count "%s" is off by one', (name) => {
  expect(faultsIn({ stages: [stage('rest')], counts: agreeing })).toEqual([]);
  const counts = { ...agreeing, [name]: agreeing[name] + 1 };
  expect(faultsIn({ stages: [stage('rest')], counts })).toHaveLength(1);
});

test.each([{ wrong: 1 }, { answered: 0 }])('a stage with %j is wrong', (figures) => {
  expect(faultsIn({ stages: [stage('rest', figures)], counts: agreeing })).toHaveLength(1);
});

test.each([
  [10, 20, []],
  [10, 21, ['the others’ p99 more than doubled']],
  [3, 14.9, []],
  [3, 15, ['the others’ p99 more than doubled']],
])('beside a hanging upstream, a p99 that goes from %d to %d ms misses %j', (from, to, misses) => {
  const stages = [stage('calm', { p99Ms: from }), stage('others', { p99Ms: to })];
  expect(SCENARIOS.hang.misses({ stages }).filter(Boolean)).toEqual(misses);
});

test.each(Object.keys(SCENARIOS))('%s misses if a process ever holds over 400 MB', (name) => {
  const stages = ['calm', 'others', 'spike', 'recovered'].map((each) => stage(each));
  const missesAt = (megabytes) =>
    missesOf(SCENARIOS[name], { stages, misses: [], samples: [{ megabytes }, { megabytes: 1 }] });
  expect(missesAt(400)).not.toContain('memory passed 400 MB');
  expect(missesAt(401)).toContain('memory passed 400 MB');
});

test('a soak misses if memory keeps growing, and not if it grows only at first', () => {
  const missesWith = (megabytesAt) => {
    const samples = Array.from({ length: 100 }, (_, second) => ({
      megabytes: megabytesAt(second),
      streamMegabytes: 5,
      lagSeconds: 0,
    }));
    return SCENARIOS.soak.misses({ samples }).filter(Boolean);
  };
  expect(missesWith((second) => 200 + second)).toEqual(['memory grew by more than a tenth']);
  expect(missesWith((second) => 200 + 5 * Math.min(second, 20))).toEqual([]);
});

test.each([300, 1000, 5300])(
  'a limit of %d a second is found from below, within 15%',
  async (limit) => {
    const found = await findMax(
      { rate: 1000, holds: limit >= 1000 },
      async (rate) => rate <= limit,
    );
    expect(found).toBeLessThanOrEqual(limit);
    expect(found * 1.15).toBeGreaterThanOrEqual(limit);
  },
);
