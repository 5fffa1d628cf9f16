import fc from 'fast-check';
import {
  asJsonObject,
  LongString,
  parseExact,
  parseToPassOn,
  reparseToPassOn,
  stringifyExact,
} from '../../src/json';

const SEEDED = { seed: 1, numRuns: 300 };
const FILLER = 'x'.repeat(9000);

const USUAL = ['a', 'é', '😀', '\\"', '\\\\', '\\n', '\u2028', '\\":', ',9007199254740993]'];
const UNUSUAL = ['\\u0040', '\\/', '\\ud800', '\\\\u', '\ud800', '\udc00'];

const spelling = fc
  .array(
    fc.oneof({ arbitrary: fc.constantFrom(...USUAL), weight: 4 }, fc.constantFrom(...UNUSUAL)),
    {
      maxLength: 3,
    },
  )
  .map((pieces) => pieces.join(''));
const longString = fc.tuple(spelling, spelling).map(([start, end]) => `"${start}${FILLER}${end}"`);
const space = fc.constantFrom('', ' ', '\r\n');
/** Few enough that they repeat. */
const key = fc.constantFrom('"a"', '"\\u0061"', '"__proto__"', '"toJSON"', '"\\n"', `"${FILLER}"`);

const { object: objectText } = fc.letrec<{ value: string; object: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    longString,
    fc.constantFrom('null', '1.0', '9007199254740993', '"short"'),
    fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join(',')}]`),
    tie('object'),
  ),
  object: fc
    .array(fc.tuple(key, space, fc.constant(':'), space, tie('value')), { maxLength: 3 })
    .map((members) => `{${members.map((member) => member.join('')).join(',')}}`),
}));

const whole = (value: unknown): unknown => value;

/** What would be sent on, or the name of the error. */
function written(parse: () => unknown): string {
  try {
    return stringifyExact(parse());
  } catch (error) {
    return (error as Error).name;
  }
}

test('a long string keeps its text in the part that is passed on, and is a string elsewhere', () => {
  const text = JSON.stringify({ name: FILLER, part: { list: [FILLER] } });
  expect(parseToPassOn(text, (value) => asJsonObject(value).part)).toStrictEqual({
    name: FILLER,
    part: { list: [new LongString(`"${FILLER}"`)] },
  });
});

test('what is passed on is written as if it had been read, whatever its keys and spelling', () => {
  fc.assert(
    fc.property(objectText, (text) => {
      const usual = stringifyExact(parseExact(text));
      expect(stringifyExact(parseToPassOn(text, whole))).toBe(usual);
      expect(stringifyExact(parseToPassOn(text, () => undefined))).toBe(usual);
      expect(stringifyExact(reparseToPassOn(usual))).toBe(usual);
    }),
    SEEDED,
  );
});

test('a damaged text is refused or read just as `parseExact` does', () => {
  const damage = fc.constantFrom('', '"', '\\', '\n', '\0', '\\x', '":"', '","', '}');
  fc.assert(
    fc.property(objectText, fc.nat(), damage, (valid, place, inserted) => {
      // The filler is left out of the count, or nearly all damage would be done to it.
      const pieces = valid.match(/x+|[^x]/g) ?? [];
      const text = pieces.with(place % pieces.length, inserted).join('');
      expect(written(() => parseToPassOn(text, whole))).toBe(written(() => parseExact(text)));
    }),
    SEEDED,
  );
});

test('a malformed long string is refused even if a later key replaces it', () => {
  expect(() => parseToPassOn(`{"a":"${FILLER}\n","a":1}`, whole)).toThrow();
});

test('long strings among many short ones are all written', () => {
  const text = JSON.stringify({ list: [FILLER, ...Array(500).fill('short'), FILLER] });
  expect(stringifyExact(parseToPassOn(text, whole))).toBe(text);
});
