import { exportMetrics, resourceOf } from '../../src/telemetry/exporters';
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

describe('metrics', () => {
  let sdk, metrics;

  beforeEach(async () => {
    sdk = await exportMetrics(resourceOf('test'), { exporters: [], host: '127.0.0.1' });
    metrics = sdk.metrics;
  });

  afterEach(() => sdk.stop());

  /** Each series that Prometheus would be given, with its value. */
  async function scrape() {
    const text = await new Promise<string>((end) => sdk.scrape({}, { setHeader() {}, end }));
    const lines = text.split('\n').filter((line) => /^(?!target_info)\w/.test(line));
    return Object.fromEntries(
      lines.map((line) => line.split(' ')).map(([series, value]) => [series, Number(value)]),
    );
  }

  const STAGES = { name: 'stages', help: '', labels: ['stage'] };

  test('a duration on a boundary counts below it, and a negative one as none', async () => {
    const durations = metrics.histogram(STAGES).of('decide');
    for (const ms of [-3, 1, 2, Number.MAX_SAFE_INTEGER - 3]) durations.add(ms);
    const series = await scrape();
    const upTo = (bound) => series[`stages_bucket{stage="decide",le="${bound}"}`];
    expect([0.001, 0.002, 0.005, 1800, '+Inf'].map(upTo)).toEqual([2, 3, 3, 3, 4]);
    expect(series['stages_sum{stage="decide"}']).toBe(0.003 + (Number.MAX_SAFE_INTEGER - 3) / 1000);
  });

  test('a series is there at 0 before anything is counted', async () => {
    metrics.histogram(STAGES).of('decide');
    metrics.counter({ name: 'calls_total', help: '', labels: ['status'] }, ['failed']);
    expect(await scrape()).toMatchObject({
      'stages_count{stage="decide"}': 0,
      'stages_sum{stage="decide"}': 0,
      'calls_total{status="failed"}': 0,
    });
  });

  test('a gauge that fails does not take the others with it', async () => {
    metrics.gauge({ name: 'broken', help: '' }, () => Promise.reject(new Error('down')));
    metrics.gauge({ name: 'sound', help: '' }, () => [[7]]);
    expect(await scrape()).toEqual({ sound: 7 });
  });

  test('a gauge gives its whole value each time, and none once it is stopped', async () => {
    const stop = metrics.gauge({ name: 'lag', help: '' }, () => [[7]]);
    expect([await scrape(), await scrape()]).toEqual([{ lag: 7 }, { lag: 7 }]);
    stop();
    expect(await scrape()).toEqual({});
  });
});
