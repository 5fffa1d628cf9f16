import fc from 'fast-check';
import { compileRule } from '../../../src/arguments/rule';

const SEEDED = { seed: 6, numRuns: 300 };
const agent = { id: 'scribe', level: 4 };
const ARGS = {
  n: 5,
  amount: 50.5,
  to: 'Sales',
  none: null,
  body: { discount: 25 },
  items: [{ price: 10 }, { price: 200 }],
};

const run = (when, args = ARGS, person = null) => compileRule(when)({ args, agent, person });

test.each([
  ['args.body.discount > 20', true],
  ['args.body.discount > 25', false],
  ['args.n == 5', true],
  ['args.n != 5', false],
  ['args.n in [4, 5]', true],
  ['args.amount * 2 > 100', true],
  ['args.n * 2.0 == 10', true],
  ['args.n / 2 == 2.5', true],
  ['args.n % 2 == 1', true],
  ['size(args.items) * 1.5 == 3', true],
  ['args.none == null', true],
  ['args.items.exists(item, item.price > 100)', true],
  ['args.items.map(item, item.price + 1).all(price, price > 10)', true],
  ['has(args.body.coupon) && args.body.coupon == "FREE"', false],
  ['args.?body.?limit.orValue(0) > 5', false],
  ['args.to.matches("(?i)^sales$")', true],
  ['[args.to].exists(to, to.matches("(?i)^SALES$"))', true],
  ['agent.level < 5 && agent.id == "scribe"', true],
  ['person != null && person.role == "member"', false],
  ['(args.n + 1) * 2 == 12 && args.n - (2 - 1) == 4', true],
  ['(true || false) && false', false],
  ['(true ? false : true) ? true : !(false || true)', false],
  [`r"\\d" + '''"''' == '\\\\d"' // a comment`, true],
  ['args.items[?5].orValue({"price": 1}).price == 1', true],
])('%s is %s', (when, expected) => {
  expect(run(when)).toBe(expected);
});

test('a rule may be as long a chain as the limits allow', () => {
  expect(run(`${Array(249).fill('0.1').join('+')} == 24.9`)).toBe(true);
});

test('a rule sees the person', () => {
  expect(run('person != null && person.role == "member"', {}, { id: 'jo', role: 'member' })).toBe(
    true,
  );
});

test('an argument may be called constructor', () => {
  const args = { constructor: 'x', body: [{ constructor: 'y', n: 1 }] };
  expect(run('has(args.constructor) && args.body[0].n == 1', args)).toBe(true);
  expect(run('has(args.constructor) || has(args.toString)', {})).toBe(false);
});

test.each([
  ['', /not valid/],
  ['args.n >', /not valid: .*at character 9/],
  ['arguments.n > 1', /Unknown variable: arguments. A rule can use args, agent and person/],
  ['agent.levle > 1', /levle/],
  ['agent.level == "4"', /int == string/],
  ['person.rol == "owner"', /no rol/],
  ['size(args.items)', /must give true or false, not int/],
  ['double(args.n)', /must give true or false/],
  ['args.n + 1', /must give true or false/],
  ['exact(args.n > 1)', /no matching overload for 'exact/],
  ['1 < 2 && [[0.5], ["a"]][0] + 1 == 2', /no such overload.*at character 10/],
  ['args.to.matches("(?=a)")', /not valid: .*regexp/],
  ['args.to.matches(args.to)', /pattern as text in quotes/],
  [`args.to == "${'a'.repeat(2000)}"`, /longer than 2000/],
  [`${'('.repeat(100)}true${')'.repeat(100)}`, /not valid: .*maxDepth/],
])('%s cannot be compiled', (when, message) => {
  expect(() => compileRule(when)).toThrow(message);
});

test.each([
  ['args.body.coupon == "FREE"', 'args.body.coupon is missing'],
  ['args.items[2].price > 1', 'args.items[2] is missing'],
  ['args.body[args.to] == 1', 'args.body[args.to] is missing'],
  ['person.role == "owner"', 'person.role is missing'],
  ['args.to > 1', 'a value does not suit args.to > 1'],
  ['int(args.to) > 1', 'a value does not suit int(args.to)'],
  ['0.5 < 1 && args.items.all(i, i.price+1)', 'a value does not suit i.price+1'],
  ['args.n > 1.5 && agent.level/0 == 1', 'a value does not suit agent.level/0'],
  ['args.n.matches("5")', 'a value does not suit it'],
  ['args.to', 'it did not give true or false'],
])('%s cannot be evaluated', (when, why) => {
  expect(() => run(when)).toThrow(new Error(`The rule could not be evaluated: ${why}.`));
});

describe('costly rules', () => {
  test('a pattern that would backtrack is answered', () => {
    expect(run('args.to.matches("^(a+)+$")', { to: `${'a'.repeat(100_000)}!` })).toBe(false);
  });

  test('nested loops over a long list are stopped, and work afterwards', () => {
    const rule = compileRule('args.l.all(a, args.l.all(b, args.l.all(c, a + b + c >= 0)))');
    const input = (length) => ({ args: { l: Array(length).fill(1) }, agent, person: null });
    expect(() => rule(input(10_000))).toThrow(/longer than 500 ms/);
    expect(rule(input(2))).toBe(true);
  });

  test('text cannot be doubled without end', () => {
    const when = `[args.to]${'.map(a, a + a + a + a)'.repeat(13)}[0].contains("b")`;
    expect(() => run(when)).toThrow(/builds too much/);
  });
});

describe('properties', () => {
  test('arithmetic on JSON numbers and whole literals is exact', () => {
    const number = fc.integer({ min: -4000, max: 4000 }).map((quarters) => quarters / 4);
    const literal = fc.integer({ min: 1, max: 50 });
    const property = fc.property(number, literal, literal, (n, a, b) => {
      const args = { n, sum: n * a + b, rest: b - (n % a) };
      expect(run(`args.n * ${a} + ${b} == args.sum`, args)).toBe(true);
      expect(run(`${b} - args.n % ${a} == args.rest && args.n / ${a} * ${a} == args.n`, args)).toBe(
        true,
      );
      expect(run(`args.n * 4 == ${n * 4}`, args)).toBe(true);
      expect(run(`args.n * ${a} > ${b}`, args)).toBe(n * a > b);
    });
    fc.assert(property, SEEDED);
  });

  test('a failure never holds a value', () => {
    const when = fc.constantFrom(
      ...['int', 'double', 'bool', 'timestamp', 'duration'].map((to) => `dyn(${to}(args.a)) == 1`),
      'args[args.a] == 1',
      'timestamp(0).getHours(args.a) == 1',
      'bytes(args.a).json() == {}',
    );
    const property = fc.property(when, fc.stringMatching(/^[A-Z ]*$/), (rule, text) => {
      expect(() => run(rule, { a: `SECRET${text}` })).toThrow(/^The rule could not (?!.*SECRET)/);
    });
    fc.assert(property, SEEDED);
  });
});
