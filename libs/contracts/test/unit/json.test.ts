import fc from 'fast-check';
import { parseExact, parseRounded, sortKeys, stringifyExact } from '../../src/json';

const SEEDED = { seed: 1, numRuns: 400 };

const awkwardText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('__proto__', 'toJSON', '$x', 'a.b', '\\', '\\"', ':9007199254740993,', '\ud800'),
);
const longNumber = fc.oneof(
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n }).map(String),
  fc.stringMatching(/^-?[1-9]\.\d{18,30}[1-9]$/),
  fc.stringMatching(/^[1-9]e[+-]?[4-9]\d\d$/),
);
/** Compact JSON, written without the functions under test. */
const { object: objectText } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    longNumber,
    awkwardText.map((text) => JSON.stringify(text)),
    fc.constantFrom('null', 'true', '0', '-1.5'),
    fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items.join(',')}]`),
    tie('object'),
  ),
  object: fc
    .uniqueArray(
      // JavaScript moves keys that are integers to the front.
      fc.tuple(
        awkwardText.filter((key) => !/^\d+$/.test(key)),
        tie('value'),
      ),
      { selector: ([key]) => key, maxLength: 4 },
    )
    .map((members) => members.map(([key, value]) => `${JSON.stringify(key)}:${value}`))
    .map((members) => `{${members.join(',')}}`),
}));

test('every digit and key survives reading and writing', () => {
  const property = fc.property(objectText, (text) => {
    expect(stringifyExact(parseExact(text))).toBe(text);
    expect(stringifyExact(parseExact(stringifyExact(parseExact(text), 2)))).toBe(text);
  });
  fc.assert(property, SEEDED);
});

test('it accepts exactly the texts that JSON.parse accepts', () => {
  const accepts = (parse, text) => {
    try {
      parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const damage = fc.constantFrom('', '"', ',', ':', '0', '\\', '}', '[', '.', '-');
  const property = fc.property(objectText, fc.nat(), damage, (text, place, put) => {
    const at = place % text.length;
    const damaged = text.slice(0, at) + put + text.slice(at + 1);
    expect(accepts(parseExact, damaged)).toBe(accepts(JSON.parse, damaged));
  });
  fc.assert(property, SEEDED);
});

test('a long number is not taken for a key', () => {
  expect(() => parseExact('{"a":1,12345678901234567891:2}')).toThrow();
});

test('plain JSON.stringify fails rather than alter a long number', () => {
  expect(() => JSON.stringify(parseExact('[9007199254740993]'))).toThrow('stringifyExact');
});

test('sorted keys make equal values read alike, and lose nothing', () => {
  const property = fc.property(objectText, (text) => {
    const value = parseExact(text);
    const reversed = Object.fromEntries(Object.entries(value).reverse());
    const sorted = stringifyExact(sortKeys(value));
    expect(stringifyExact(sortKeys(reversed))).toBe(sorted);
    expect(sorted).toHaveLength(text.length);
  });
  fc.assert(property, SEEDED);
});

test('a long number keeps its digits when it is the whole text', () => {
  expect(stringifyExact(parseExact(' 9007199254740993\n'))).toBe('9007199254740993');
  expect(stringifyExact(parseExact('-1e400'))).toBe('-1e400');
});

describe.each([parseExact, parseRounded])('escaped keys in %p', (parse) => {
  const spelling = fc
    .array(fc.constantFrom('a', 'é', '中', '\\\\', '\\n', '\\"', '\\/', '\\u0041', '\\u4e2d'), {
      minLength: 1,
      maxLength: 4,
    })
    .map((pieces) => pieces.join(''));

  test('a key is not taken for a known one that starts like its spelling', () => {
    const property = fc.property(spelling, fc.constantFrom('', ' ', '\n'), (written, space) => {
      const key = JSON.parse(`"${written}"`);
      const lookalike = written.slice(0, key.length);
      const known = JSON.parse(`{"a0":0,${JSON.stringify(lookalike)}:1}`);
      expect(Object.keys(parse(`{"a0":0,"${written}"${space}:1}`))).toEqual(['a0', key]);
      expect(Object.keys(known)).toHaveLength(2);
    });
    fc.assert(property, SEEDED);
  });

  test('the last of a key’s spellings wins, in the place of the first', () => {
    const text = String.raw`{"a":1,"\n":2,"\u0061":3,"\u000a":4,"a":5,"\n":6,"\u005f_proto__":7}`;
    expect(stringifyExact(parse(text))).toBe(String.raw`{"a":5,"\n":6,"__proto__":7}`);
  });

  test('JSON inside a string stays text', () => {
    const value = { 'a\n': JSON.stringify({ 'b\n': JSON.stringify({ c: '\\' }) }) };
    expect(parse(JSON.stringify(value))).toEqual(value);
  });
});
