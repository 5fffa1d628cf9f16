import { Metrics } from '../../src/telemetry/metrics';
import { samplingOf } from '../../src/telemetry/start';

test.each([
  [undefined, undefined, { ratio: 1, followsParent: true }],
  ['parentbased_traceidratio', '0.01', { ratio: 0.01, followsParent: true }],
  ['traceidratio', '0', { ratio: 0, followsParent: false }],
  ['always_off', '0.5', { ratio: 0, followsParent: false }],
])('the sampler %s with %s is understood', (sampler, share, sampling) => {
  const env = { OTEL_TRACES_SAMPLER: sampler, OTEL_TRACES_SAMPLER_ARG: share };
  expect(samplingOf(env)).toEqual(sampling);
});

test.each([
  ['xray', ''],
  ['traceidratio', '1%'],
])('the sampler %s with "%s" stops the start', (sampler, share) => {
  const env = { OTEL_TRACES_SAMPLER: sampler, OTEL_TRACES_SAMPLER_ARG: share };
  expect(() => samplingOf(env)).toThrow('Set OTEL_TRACES_SAMPLER');
});

test('a duration on a boundary counts below it, and a negative one as none', () => {
  const durations = new Metrics().histogram({ name: 'stages', help: '' }).of('decide');
  for (const ms of [-3, 1, 2, Number.MAX_SAFE_INTEGER - 3]) durations.add(ms);
  expect([...durations.counts.slice(0, 3), durations.counts.at(-1)]).toEqual([2, 1, 0, 1]);
  expect(durations.sumMs).toBe(Number.MAX_SAFE_INTEGER);
});

test('a gauge that fails does not take the others with it', async () => {
  const metrics = new Metrics();
  metrics.gauge({ name: 'broken', help: '' }, () => Promise.reject(new Error('down')));
  metrics.gauge({ name: 'sound', help: '' }, () => [[7]]);
  expect((await metrics.readGauges()).map(([, readings]) => readings)).toEqual([[], [[7]]]);
});
