import { Bound } from '@toolgate/contracts/billing';
import type { JsonObject } from '@toolgate/contracts/json';
import { toPicos } from '@toolgate/contracts/primitives';
import { toCsv } from '@toolgate/text';
import { formatMicros } from '@toolgate/wording';
import fc from 'fast-check';
import { worstCase } from '../../src/price/worst-case';

const SEEDED = { seed: 5, numRuns: 300 };
const M = (value: number) => ({ value, currency: 'USD' });
const perCall = (value: number) => ({ type: 'PER_CALL', amount: M(value) });
const perResult = (value: number) => ({ type: 'PER_RESULT', amount: M(value) });

function micros(price: unknown, args: JsonObject = {}, bound?: object) {
  const worst = worstCase(price, args, bound && Bound.parse(bound));
  return 'micros' in worst ? worst.micros : 'unbounded';
}

/** Rates are drawn in whole nano-dollars, so that the expected figure needs no fractions. */
const nanos = fc.integer({ min: 0, max: 2_000_000_000 });
const dollars = (amount: number) => amount / 1e9;
const up = (amount: number) => Math.ceil(amount / 1000);
const count = fc.integer({ min: 1, max: 10_000 });
const holds = (property: Parameters<typeof fc.assert>[0]) => fc.assert(property, SEEDED);

test('a price by the call is its amount and fee, in either spelling', () => {
  holds(
    fc.property(nanos, nanos, (amount, fee) => {
      expect(micros({ ...perCall(dollars(amount)), flatFee: M(dollars(fee)) })).toBe(
        up(amount + fee),
      );
      expect(micros({ type: 'PER_CALL', amount: dollars(amount), currency: 'USD' })).toBe(
        up(amount),
      );
    }),
  );
});

test('a price by the result covers every list item and the slack, and is rounded once', () => {
  const items = fc.array(fc.constant('x'), { minLength: 1, maxLength: 5 });
  holds(
    fc.property(nanos, count, items, items, fc.nat(30), (rate, max, urls, ids, slack) => {
      const bound = {
        limit: 'body.max',
        times: ['body.urls', 'body.ids'],
        slack,
        slack_per: ['body.urls'],
      };
      const price = { ...perResult(dollars(rate)), flatFee: M(0.00005) };
      const results = max * (urls.length + ids.length) + slack * urls.length;
      expect(micros(price, { body: { max, urls, ids } }, bound)).toBe(up(rate * results + 50_000));
    }),
  );
});

test('a price by the unit or the token rounds part blocks up', () => {
  holds(
    fc.property(nanos, count, count, (rate, per, length) => {
      const expected = up(rate * Math.ceil(length / per));
      const amount = M(dollars(rate));
      const body = { text: 'a'.repeat(length), max_tokens: length };
      const byLength = { unit: 'character', length_of: 'body.text' };
      expect(micros({ type: 'PER_UNIT', amount, per, unit: 'character' }, { body }, byLength)).toBe(
        expected,
      );
      const byLimit = { unit: 'token', limit: 'body.max_tokens' };
      expect(micros({ type: 'PER_TOKEN', amount, per }, { body }, byLimit)).toBe(expected);
      expect(micros({ type: 'PER_TOKEN', amount, per }, { body }, byLength)).toBe('unbounded');
    }),
  );
});

test('a metered price is bounded by a duration alone, and a rent never', () => {
  holds(
    fc.property(nanos, count, (rate, seconds) => {
      const amount = M(dollars(rate));
      const metered = { type: 'METERED', amount, per: { unit: 'MINUTE', count: 2 } };
      const bound = { unit: 'second', at_most: seconds };
      expect(micros(metered, {}, bound)).toBe(up(rate * Math.ceil(seconds / 120)));
      expect(micros(metered, {}, { at_most: seconds })).toBe('unbounded');
      expect(micros({ type: 'BY_PERIOD', amount, period: metered.per }, {}, bound)).toBe(
        'unbounded',
      );
    }),
  );
});

test('a matrix costs its dearest row, unless the call picks one exactly', () => {
  holds(
    fc.property(
      fc.array(nanos, { minLength: 1 }),
      fc.nat(),
      fc.constantFrom('price', 'amount'),
      (rates, pick, leaf) => {
        const price = {
          type: 'PER_UNIT_MATRIX',
          amount: M(dollars(Math.min(...rates))),
          selectors: [{ label: 'Route', key: 'route', in: 'queryParam' }],
          variants: rates.map((rate, row) => ({
            when: { route: `r${row}` },
            [leaf]: perCall(dollars(rate)),
          })),
        };
        const row = pick % rates.length;
        expect(micros(price, { queryParams: { route: `r${row}` } })).toBe(up(rates[row] as number));
        for (const args of [{}, { body: { route: 'r0' } }, { queryParams: { route: `R${row}` } }]) {
          expect(micros(price, args)).toBe(up(Math.max(...rates)));
        }
        expect(micros({ ...price, default: perResult(1) })).toBe('unbounded');
      },
    ),
  );
});

test('tiers add up, leaving out only those that the call plainly switches off', () => {
  const tier = fc.tuple(nanos, fc.constantFrom(true, false, undefined, 'false', 0));
  holds(
    fc.property(nanos, fc.array(tier), (base, tiers) => {
      const price = {
        type: 'TIERED',
        amount: M(0),
        default: perCall(dollars(base)),
        tiers: tiers.map(([rate], key) => ({
          when: { [key]: true },
          price: perCall(dollars(rate)),
        })),
      };
      const body = Object.fromEntries(tiers.map(([, given], key) => [key, given]));
      const total = tiers.reduce((sum, [rate, given]) => sum + (given === false ? 0 : rate), base);
      expect(micros(price, { body })).toBe(up(total));
    }),
  );
});

test('a tier counts what its selector finds in the input, and has no bound if that is output', () => {
  const tiered = (where: string) => ({
    type: 'TIERED',
    tiers: [{ selector: { key: 'pages', in: where, offset: 1 }, price: perResult(0.001) }],
  });
  expect(micros(tiered('body'), { body: { pages: 4 } })).toBe(3000);
  expect(micros(tiered('body'))).toBe('unbounded');
  expect(micros(tiered('output'), { body: { pages: 4 } }, { at_most: 4 })).toBe('unbounded');
});

test.each([[undefined], [0], [-1], ['5'], [null], [[5]]])('a limit of %j bounds nothing', (max) => {
  expect(micros(perResult(0.001), { body: { max } }, { limit: 'body.max' })).toBe('unbounded');
});

test.each([
  [undefined],
  [null],
  [{ type: 'PER_MOON', amount: M(1) }],
  [perCall(-1)],
  [{ type: 'PER_CALL', amount: { value: 1, currency: 'EUR' } }],
  [{ type: 'PER_CALL', amount: 1, currency: 'EUR' }],
  [{ type: 'TIERED', amount: M(0) }],
  [{ type: 'PER_UNIT_MATRIX', amount: M(0.1), variants: [] }],
])('the price %j has no bound', (price) => {
  expect(micros(price, {}, { at_most: 1 })).toBe('unbounded');
});

test('an absurd limit gives a price above any cap', () => {
  const args = { body: { max: Infinity } };
  expect(micros(perResult(0.001), args, { limit: 'body.max' })).toBe(Number.MAX_SAFE_INTEGER);
});

test('amounts are read and written without rounding errors', () => {
  expect([0, 0.07, 1.1, 1e-13, 12345.678901].map(toPicos)).toEqual([
    0n,
    70_000_000_000n,
    1_100_000_000_000n,
    1n,
    12_345_678_901_000_000n,
  ]);
  expect([0, 150, 500_000, -20_000_000].map(formatMicros)).toEqual([
    '$0.00',
    '$0.00015',
    '$0.50',
    '-$20.00',
  ]);
});

test('no exported cell starts a formula or a new cell', () => {
  expect(toCsv([['=1+1', '@a', '+b', '-c', 'd,"e"', 'f\ng', 5]])).toBe(
    `'=1+1,'@a,'+b,'-c,"d,""e""","f\ng",5\r\n`,
  );
});
