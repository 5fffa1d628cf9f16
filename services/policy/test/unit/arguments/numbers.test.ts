import { parseExact } from '@toolgate/contracts/json';
import { holdsInEitherReading } from '@toolgate/expressions';
import fc from 'fast-check';
import { findPersonalData } from '../../../src/arguments/personal-data';
import { compileRule } from '../../../src/arguments/rule';
import { compileArgumentCheck } from '../../../src/arguments/schema';

const SEEDED = { seed: 9, numRuns: 300 };
const agent = { id: 'scribe', level: 4 };

const run = (when, n) => compileRule(when)({ args: parseExact(`{"n":${n}}`), agent, person: null });

describe('a rule', () => {
  test.each([
    ['args.n > 100', '100.00000000000000000001', true],
    ['args.n > 100.0', '100.00000000000000000001', true],
    ['args.n == 100', '100.00000000000000000001', false],
    ['args.n == 100', '100.00000000000000000000', true],
    ['args.n < 100.00000000000000000001', '100', true],
    ['args.n > -(0.10000000000000000001)', '-0.1', true],
    ['args.n == 0.1', '0.1', true],
    ['args.n <= 19.99', '19.99', true],
    ['args.n == 9007199254740993', '9007199254740993', true],
    ['args.n == 9007199254740993', '9007199254740992', false],
    ['args.n != 9007199254740992', '9007199254740993', true],
    ['args.n == 9007199254740993.0', '9007199254740993', true],
    ['args.n == 18446744073709551615u', '18446744073709551615', true],
    ['args.n == 100000000000000000000000', '1e23', true],
    ['args.n in [1, 9007199254740993]', '9007199254740993.0', true],
    ['args.n in [1, 9007199254740992]', '9007199254740993', false],
    ['9007199254740993 in args.n', '[1, 9007199254740992]', false],
    ['args.n in {9007199254740993: true}', '9.007199254740993e15', true],
    ['args.n == [1, {"id": 9007199254740993}]', '[1, {"id": 9007199254740993}]', true],
    ['args.n == [1, {"id": 9007199254740993}]', '[1, {"id": 9007199254740992}]', false],
    ['args.n.a == args.n.b', '{"a":9007199254740993,"b":9007199254740992}', false],
    ['args.n + 0.2 > 0.3', '0.1', false],
    ['args.n * 3 == 59.97', '19.99', true],
    ['args.n * 100 % 1 == 0', '19.99', true],
    ['args.n + 1e-20 > 100', '100', true],
    ['args.n + 1 == 9007199254740993', '9007199254740992', true],
    ['args.n % 2 == 1', '9007199254740993', true],
    ['args.n / 3 * 3 == 100', '100', true],
    ['args.n / 3 > 100', '300.00000000000000000001', true],
    ['args.n / 0 > 100', '1', true],
    ['-args.n < -100', '100.00000000000000000001', true],
    ['args.n.map(n, double(n) / 3.0).exists(third, third > 33.3)', '[100]', true],
    ['cel.bind(third, args.n / 3.0, third * 3.0 == 1.0)', '1', true],
    ['[1.0 / 3.0, 0.5][0] * 3 == args.n', '1', true],
    ['{"a": 0.10000000000000000001}.a > args.n', '0.1', true],
    ['(args.n > 0 ? args.n / 3.0 : 0.0) * 3 == 1', '1', true],
    ['args.?m.orValue(1.5) * 2 == args.n', '3', true],
    ['args.?n.orValue(0.0) > 100.0', '100.00000000000000000001', true],
    ['size(args.n + [0.5]) == 2', '[1e400]', true],
    ['agent.level in [1, 2.5, 4]', '0', true],
    ['bytes(args.n).json().id == 9007199254740993', '"{\\"id\\":9007199254740993}"', true],
    ['args.n > 1e308', '1e400', true],
    ['args.n - 1 < args.n', '1e400', true],
    ['args.n > 0', '1e-400', true],
    ['double(args.n) > 100', '"100.00000000000000000001"', true],
    ['double(args.n) == 9007199254740993', '"0x20000000000001"', true],
    ['double(9007199254740993) == args.n', '9007199254740992', false],
    ['int(args.n) == 99', '99.99999999999999999999', true],
    ['string(args.n) == "9007199254740993"', '9007199254740993', true],
    ['type(args.n) == double', '9007199254740993', true],
    ['has(args.n)', '1e999999999', true],
    ['args.n == 25', '"26"', false],
    ['args.n == "all"', '25', false],
    ['args.n == 0', '"12e45678"', false],
    ['args.n == null', '9007199254740993', false],
    ['args.n in {9007199254740992: true}', '9007199254740993', false],
    ['args.n in {9007199254740993: true}', '9007199254740993', true],
    ['args.n in [25, "25"]', '"25"', true],
    ['args.n == 25 || args.n == "25"', '"25"', true],
    ['timestamp(args.n) == timestamp(0)', '"1970-01-01T00:00:00Z"', true],
    ['duration(args.n) in [duration("1m")]', '"61s"', false],
  ])('%s with %s is %s', (when, n, expected) => {
    expect(run(when, n)).toBe(expected);
  });

  test.each([
    ['args.n > 100', '1e999999999', 'more than 1000 digits'],
    ['args.n * args.n * args.n > 100', '1e900', 'more than 1000 digits'],
    ['args.n == 25', '"25"', 'the same number as text'],
    ['!(args.n in ["25"])', '25.0', 'the same number as text'],
    ['args.n / 0 > 100', '1e400', 'does not suit'],
    ['args.n.string() == "1"', '1e400', 'does not suit args.n.string()'],
    ['args.n.digits == "1"', '1e400', 'args.n.digits is missing'],
    ['int(double(args.n)) > 100', '"nan"', 'does not suit int(double(args.n))'],
  ])('%s with %s cannot be evaluated', (when, n, why) => {
    expect(() => run(when, n)).toThrow(why);
  });

  test.each([
    ['args.n >= 100', '99.99999999999999999999', true],
    ['double(args.n) >= 100', '"99.99999999999999999999"', true],
    ['bytes(args.n).json().a == 1', '"{\\"a\\":1.00000000000000000001}"', true],
    ['args.n >= 100', '99.12345678901234567891', false],
    ['args.n == 9007199254740992', '9007199254740993', false],
  ])('%s with %s, also as a server may round it, is %s', (when, n, expected) => {
    expect(run(when, n)).toBe(false);
    expect(holdsInEitherReading(() => run(when, n))).toBe(expected);
  });

  test('computes with decimals as whole numbers of their smallest unit do', () => {
    const units = fc.oneof(fc.bigInt(-9999n, 9999n), fc.bigInt(-(10n ** 40n), 10n ** 40n));
    const property = fc.property(units, units, fc.nat(30), (a, b, places) => {
      const decimal = (whole, scale = places) => `${whole}e-${scale}`;
      const n = `[${decimal(a)}, ${decimal(b)}]`;
      expect(run('args.n[0] < args.n[1]', n)).toBe(a < b);
      expect(run(`args.n[0] in [${decimal(a + 1n)}, ${decimal(a - 1n)}]`, n)).toBe(false);
      expect(run(`args.n[0] - args.n[1] == ${decimal(a - b)}`, n)).toBe(true);
      expect(run(`args.n[0] * args.n[1] == ${decimal(a * b, 2 * places)}`, n)).toBe(true);
      expect(run(`double(string(args.n[0] + args.n[1])) == ${decimal(a + b)}`, n)).toBe(true);
      if (b !== 0n) expect(run(`args.n[0] % args.n[1] == ${decimal(a % b)}`, n)).toBe(true);
    });
    fc.assert(property, SEEDED);
  });
});

// The field's schema, a value that fits, one that does not, and the problem.
// prettier-ignore
test.each([
  ['{"maximum":100}', '99.99999999999999999999', '100.00000000000000000001', 'be at most 100'],
  ['{"exclusiveMinimum":0}', '1e-400', '-1e-400', 'be more than 0'],
  ['{"maximum":9223372036854775807}', '9223372036854775807', '9223372036854775808', 'be at most 9223372036854775807'],
  ['{"type":"integer"}', '9007199254740993', '1.00000000000000000001', 'be a whole number'],
  ['{"type":"number","minimum":1}', '1e400', '0.99999999999999999999', 'be at least 1'],
  ['{"multipleOf":0.01}', '19.99', '19.990000001', 'be multiple of 0.01'],
  ['{"enum":[9007199254740993]}', '9007199254740993.0', '9007199254740992', 'be one of 9007199254740993'],
  ['{"enum":[1,0.5]}', '1.00000000000000000000', '9007199254740993', 'be one of 1, 0.5'],
  ['{"const":{"id":9007199254740993}}', '{"id":9007199254740993}', '{"id":9007199254740992}', 'be {"id":9007199254740993}'],
  ['{"uniqueItems":true}', '[9007199254740993,9007199254740992]', '[1e21,1000000000000000000000]', 'not hold the same item twice'],
  ['{"contains":{"$ref":"#/$defs/large"}}', '[1,9007199254740993]', '[1,9007199254740992]', 'contain at least 1 valid item(s)'],
])('the schema %s takes %s and not %s', (schema, fits, misfit, problem) => {
  const large = '{"exclusiveMinimum":9007199254740992}';
  const check = compileArgumentCheck(parseExact(`{"properties":{"a":${schema}},"$defs":{"large":${large}}}`));
  expect(check(parseExact(`{"a":${fits}}`))).toBeUndefined();
  expect(check(parseExact(`{"a":${misfit}}`))).toBe(`a must ${problem}`);
});

test('a number too long to compare with a bound is refused', () => {
  const check = compileArgumentCheck({ properties: { a: { maximum: 5 } } });
  expect(check(parseExact('{"a":1e-999999999}'))).toBe('a number has more than 1000 digits');
});

test('further digits do not hide a phone number', () => {
  const json = '{"phone":4155552671.00000000000000000001,"id":14155552671000000001}';
  expect(findPersonalData(parseExact(json), json)).toEqual(['phone']);
});
