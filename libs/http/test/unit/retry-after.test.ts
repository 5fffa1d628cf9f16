import { DAY_MS } from '@toolgate/contracts/primitives';
import fc from 'fast-check';
import { parseRetryAfterMs } from '../../src/retry-after';

const NOW = Date.UTC(2027, 0, 3);
const SEEDED = { seed: 9110 };
const waitOf = (header, maxMs = Infinity) => parseRetryAfterMs(header, NOW, maxMs);

function formsOf(date: Date): string[] {
  const [weekday, day, month, year, time] = date.toUTCString().split(/,? /);
  const longWeekday = date.toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  return [
    date.toUTCString(),
    `${longWeekday}, ${day}-${month}-${year.slice(2)} ${time} GMT`,
    `${weekday} ${month} ${day.replace(/^0/, ' ')} ${time} ${year}`,
  ];
}

test('seconds and every form of date agree on the same moment', () => {
  const within49Years = fc.integer({ min: -1.5e9, max: 1.5e9 });
  fc.assert(
    fc.property(within49Years, (seconds) => {
      const wait = Math.max(seconds, 0);
      const headers = [String(wait), ...formsOf(new Date(NOW + seconds * 1000))];
      expect(headers.map((header) => waitOf(header))).toEqual(Array(4).fill(wait * 1000));
    }),
    SEEDED,
  );
});

test('seconds may have a fraction', () => {
  expect(['2.0', '0.5'].map((header) => waitOf(header))).toEqual([2000, 500]);
});

test('no header asks for less than nothing, or for more than the limit', () => {
  const digits = fc.stringMatching(/^\d{1,400}$/, { size: 'max' });
  const dates = fc.date({ noInvalidDate: true }).map((date) => date.toUTCString());
  fc.assert(
    fc.property(fc.oneof(fc.anything(), digits, dates), (header) => {
      const wait = waitOf(header, DAY_MS) ?? 0;
      return wait >= 0 && wait <= DAY_MS;
    }),
    SEEDED,
  );
});

test('a year of two digits that would be over 50 years ahead is in the past', () => {
  expect(waitOf('Sunday, 06-Nov-94 08:49:37 GMT')).toBe(0);
});

test.each([
  [''],
  ['-1'],
  ['1.'],
  ['1e3'],
  ['May 2030'],
  ['2030-01-01T00:00:00Z'],
  ['Sun, 31 Feb 2030 00:00:00 GMT'],
  ['Tue, 01 Jan 2030 24:00:00 GMT'],
  ['Tue, 01 Jan 2030 00:00:00 PST'],
  [['1', '2']],
])('%j asks for nothing', (header) => {
  expect(waitOf(header)).toBeUndefined();
});
