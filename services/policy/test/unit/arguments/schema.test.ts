import fc from 'fast-check';
import { compileArgumentCheck } from '../../../src/arguments/schema';

const SEEDED = { seed: 8, numRuns: 200 };
const DRAFT_4 = { $schema: 'http://json-schema.org/draft-04/schema#' };
const DRAFT_7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const DRAFT_2019 = { $schema: 'https://json-schema.org/draft/2019-09/schema' };
const TOO_SLOW = /could not be checked within 500 ms/;

const checkOf = (a, root = {}) =>
  compileArgumentCheck({ type: 'object', properties: { a }, ...root });

describe('a field', () => {
  // The field's schema, a value that fits, one that does not, the problem, and the rest of the root.
  // prettier-ignore
  test.each([
    [{ type: 'string' }, '5', 5, 'a must be a string'],
    [{ type: ['integer', 'null'] }, null, '5', 'a must be a whole number or null'],
    [{ enum: ['on', 'off'] }, 'on', 'ON', 'a must be one of "on", "off"'],
    [{ const: null }, null, 0, 'a must be null'],
    [{ maximum: 5 }, 5, 6, 'a must be at most 5'],
    [{ multipleOf: 0.01 }, 19.99, 19.995, 'a must be multiple of 0.01'],
    [{ maxLength: 1 }, '😀', 'ab', 'a must not have more than 1 characters'],
    [{ required: ['toString'] }, { toString: 1 }, {}, 'a.toString is required'],
    [{ items: { required: ['id'] } }, [{ id: 1 }], [{ id: 1 }, {}], 'a[1].id is required'],
    [{ additionalProperties: false }, {}, { 'x/y': 1 }, 'a["x/y"] is not a field that this tool takes'],
    [{ additionalProperties: { type: 'string' } }, {}, { 'jo@example.com': 1 }, 'a.<key> must be a string'],
    [{ propertyNames: { maxLength: 1 } }, { b: 1 }, { bc: 1 }, 'a.bc is not an allowed field name'],
    [{ dependencies: { b: ['c'] } }, {}, { b: 1 }, 'a.c is required when b is given', DRAFT_7],
    [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, null, 1, 'a must be a string, or a must be null'],
    [{ oneOf: [{ minimum: 1 }, { minimum: 2 }] }, 1, 2, 'a must fit exactly one of the allowed forms'],
    [{ uniqueItems: true }, [1, '1', [1]], [{ b: 1, c: 2 }, { c: 2, b: 1 }], 'a must not hold the same item twice'],
    [{ minimum: 0, exclusiveMinimum: true }, 1, 0, 'a must be more than 0', DRAFT_4],
    [{ minimum: 0, exclusiveMinimum: false }, 0, -1, 'a must be at least 0', DRAFT_4],
    [{ $ref: '#n' }, 1, '1', 'a must be a number', { ...DRAFT_4, definitions: { n: { id: '#n', type: 'number' } } }],
    [{ items: [{ type: 'string' }, { $ref: '#/properties/a/items/0' }] }, ['b', 'c'], ['b', 1], 'a[1] must be a string', DRAFT_7],
    [{ $ref: '#/definitions/n', maximum: 1 }, 2, '2', 'a must be a number', { ...DRAFT_7, definitions: { n: { type: 'number' } } }],
    [{ $ref: '#/$defs/n', maximum: 1 }, 1, 2, 'a must be at most 1', { $defs: { n: { type: 'number' } } }],
    [{ $recursiveRef: '#' }, { a: {} }, { a: 1 }, 'a.a must be an object', DRAFT_2019],
    [{ prefixItems: [{ type: 'string' }], items: false }, ['b'], ['b', 1], 'a must not have more than 1 items'],
    [{ $ref: '#/$defs/b', unevaluatedProperties: false }, { b: 1 }, { c: 1 }, 'a.c is not a field that this tool takes', { $defs: { b: { properties: { b: {} } } } }],
    [{ $ref: '#/components/schemas/N' }, null, 'b', 'a must be a number or null', { components: { schemas: { N: { type: 'number', nullable: true } } } }],
    [{ enum: ['b'], nullable: true }, null, 'c', 'a must be one of "b", null'],
    [{ allOf: [{ type: 'string' }], nullable: true }, null, 1, 'a must be a string'],
    [{ properties: { nullable: { type: 'boolean' }, default: false } }, { nullable: true }, { default: 1 }, 'a.default is not allowed as given'],
    [{ type: 'string', required: true, maxLength: null, id: 'a', format: 'colour', 'x-order': 1 }, 'b', 1, 'a must be a string'],
    [{ type: 'string', $async: true }, 'b', 1, 'a must be a string', { $async: true, $schema: 'urn:unknown' }],
    [{ format: 'date-time' }, '2026-03-14T09:30:00', 'today', 'a must match format "date-time"'],
    [{ format: 'email' }, 'zoë@example.de', 'zoë', 'a must match format "email"'],
    [{ pattern: '^[\\w-.]+\\_$' }, 'b-c_', 'b c_', 'a must match pattern "^[\\w-.]+\\_$"'],
    [{ pattern: '^\\p{Letter}\\s$' }, 'é\u00a0', '1 ', 'a must match pattern "^\\p{Letter}\\s$"'],
    [{ pattern: '^(?!\\.).+$' }, 'b', '.b', 'a must match pattern "^(?!\\.).+$"'],
    [{ pattern: '(?i)^b$' }, 'B', 'c', 'a must match pattern "(?i)^b$"'],
    [{ patternProperties: { '^b\\-': { type: 'string' }, '^c': { type: 'null' } }, properties: { d: {} } }, { 'b-': '' }, { c: '' }, 'a.c must be null'],
  ].map(([schema, fits, misfit, problem, root]) => ({ schema, fits, misfit, problem, root })))(
    'of $schema says $problem',
    ({ schema, fits, misfit, problem, root }) => {
      const check = checkOf(schema, root);
      expect(check({ a: fits })).toBeUndefined();
      expect(check({ a: misfit })).toBe(problem);
    },
  );
});

test.each([
  { $ref: 'https://schemas.invalid/a.json' },
  { $ref: '#/$defs/missing' },
  { type: 'text' },
  { pattern: '(' },
])('%j cannot be compiled', (schema) => {
  expect(() => checkOf(schema)).toThrow();
});

test('schemas that share an $id do not affect one another', () => {
  const [text, number] = ['string', 'number'].map((type) => checkOf({ type }, { $id: 'urn:x:a' }));
  expect([text({ a: 1 }), number({ a: 1 })]).toEqual(['a must be a string', undefined]);
  expect(() => checkOf({ $ref: 'urn:x:a' })).toThrow();
});

test('neither the arguments nor the schema are changed', () => {
  const schema = { properties: { a: { default: 1, nullable: true }, b: { type: 'number' } } };
  const [copy, args] = [JSON.stringify(schema), { b: '1' }];
  expect(compileArgumentCheck(schema)(args)).toBe('b must be a number');
  expect([JSON.stringify(schema), args]).toEqual([copy, { b: '1' }]);
});

test('a problem is short, however long the schema', () => {
  expect(checkOf({ const: 'b'.repeat(10_000) })({ a: 1 })).toHaveLength(400);
});

describe('costly checks', () => {
  test('a pattern that would backtrack is answered', () => {
    const check = checkOf({ pattern: '^(b+)+$' });
    expect(check({ a: `${'b'.repeat(100_000)}!` })).toMatch(/must match pattern/);
  });

  test('one that must backtrack is stopped, and works afterwards', () => {
    const check = checkOf({ pattern: '^(?=b)(b+)+$' });
    expect(check({ a: `${'b'.repeat(100)}!` })).toMatch(TOO_SLOW);
    expect(check({ a: 'bb' })).toBeUndefined();
  });

  test('uniqueness is answered for many objects', () => {
    const a = Array.from({ length: 10_000 }, (_, id) => ({ id }));
    expect(checkOf({ uniqueItems: true })({ a })).toBeUndefined();
  });

  test('references that multiply are stopped', () => {
    const $defs = { d60: { type: 'number' } };
    for (let level = 0; level < 60; level += 1) {
      $defs[`d${level}`] = { allOf: Array(2).fill({ $ref: `#/$defs/d${level + 1}` }) };
    }
    expect(checkOf({ $ref: '#/$defs/d0' }, { $defs })({ a: 1 })).toMatch(TOO_SLOW);
  });

  test('a reference that never ends refuses', () => {
    const check = checkOf({ allOf: [{ $ref: '#/properties/a' }] });
    expect(check({ a: 1 })).toMatch(/could not be checked/);
  });
});

describe('properties', () => {
  test('a problem never holds a value', () => {
    const checks = [
      { type: 'number' },
      { enum: [1] },
      { pattern: '^$', items: { format: 'uuid' }, additionalProperties: { const: 1 } },
      { not: {} },
    ].map((schema) => checkOf(schema));
    const secret = fc.string().map((text) => `SECRET${text}`);
    const value = fc.oneof(secret, fc.tuple(secret), fc.record({ b: secret }));
    const property = fc.property(fc.constantFrom(...checks), value, (check, a) => {
      expect(check({ a })).toMatch(/^a(?!.*SECRET)/);
    });
    fc.assert(property, SEEDED);
  });

  test('patterns answer as JavaScript does', () => {
    const atom = fc.constantFrom('b', '.', '\\s', '\\S', '\\w', '\\d', '[^b]', '(b|é)', '\\p{L}');
    const part = fc.tuple(atom, fc.constantFrom('', '*', '+', '?', '{2}')).map((p) => p.join(''));
    const text = fc.string({ unit: fc.constantFrom(...'bé1 \n\r\u00a0😀'), maxLength: 4 });
    const property = fc.property(
      fc.array(part, { maxLength: 3 }),
      fc.array(text),
      (parts, texts) => {
        const pattern = `^${parts.join('')}$`;
        const check = checkOf({ pattern });
        for (const a of texts) expect(!check({ a })).toBe(new RegExp(pattern, 'u').test(a));
      },
    );
    fc.assert(property, SEEDED);
  });
});
