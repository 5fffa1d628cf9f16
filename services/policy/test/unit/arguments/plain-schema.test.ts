import fc from 'fast-check';
import { plainTestOf } from '../../../src/arguments/plain-schema';
import { compileValidator, compileWithAjv } from '../../../src/arguments/schema-validator';

const name = fc.constantFrom('a', 'b', 'toString', '__proto__');
const small = fc.constantFrom(-1, 0, 1, 1.5, 2);
const primitive = fc.oneof(small, fc.constantFrom('', 'a', 'ab', '😀', true, false, null));
const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'null', 'array', 'object');
const few = (item) => fc.array(item, { maxLength: 2 });
const named = (member) => few(fc.tuple(name, member)).map(Object.fromEntries);

const value = (depth) =>
  depth === 0 ? primitive : fc.oneof(primitive, few(value(depth - 1)), named(value(depth - 1)));

const BOUNDS = ['imum', 'Length', 'Items'].flatMap((end) => [`min${end}`, `max${end}`]);

function schema(depth) {
  const inner = depth === 0 ? fc.boolean() : fc.oneof(fc.boolean(), schema(depth - 1));
  const usual = {
    ...Object.fromEntries(BOUNDS.map((keyword) => [keyword, small])),
    exclusiveMinimum: small,
    exclusiveMaximum: fc.oneof(small, fc.boolean()),
    type: fc.oneof(type, few(type)),
    nullable: fc.boolean(),
    description: primitive,
    const: value(1),
    enum: few(value(1)),
    required: few(name),
    properties: named(inner),
    additionalProperties: inner,
    items: inner,
    anyOf: few(inner),
    allOf: few(inner),
  };
  const entries = Object.entries(usual).map(([key, member]) => fc.tuple(fc.constant(key), member));
  const faulty = fc.tuple(fc.constantFrom(...Object.keys(usual)), value(1));
  return fc.array(fc.oneof(...entries, faulty), { maxLength: 3 }).map(Object.fromEntries);
}

function answersOf(compile, root, values) {
  try {
    const errorsOf = compile(root);
    return values.map((a) => errorsOf({ a }));
  } catch {
    return 'faulty';
  }
}

test('whatever the schema and the arguments, the answer is the one that Ajv gives', () => {
  const values = fc.sample(value(2), { seed: 3, numRuns: 60 });
  const property = fc.property(schema(2), (a) => {
    const root = { properties: { a } };
    expect(answersOf(compileValidator, root, values)).toEqual(
      answersOf(compileWithAjv, root, values),
    );
  });
  fc.assert(property, { seed: 8, numRuns: 400 });
});

test('a usual schema is plain, and clears arguments that fit', () => {
  const fits = plainTestOf({
    type: 'object',
    properties: {
      query: { type: 'string', minLength: 1, description: 'What to look for.' },
      limit: { anyOf: [{ type: 'integer', maximum: 100 }, { type: 'null' }] },
      states: { type: 'array', items: { enum: ['open', 'closed'] } },
    },
    required: ['query'],
    additionalProperties: false,
  });
  expect(fits({ query: 'a', limit: 5, states: ['open'] })).toBe(true);
  expect(fits({ query: 'a', limit: 101 })).toBe(false);
});

test.each([{ $ref: '#' }, { pattern: '^a' }, { not: {} }, { 'x-a': { $id: 'a' } }])(
  '%j is left to Ajv',
  (a) => expect(plainTestOf({ properties: { a } })).toBeUndefined(),
);
