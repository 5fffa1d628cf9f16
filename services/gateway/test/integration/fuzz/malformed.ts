import fc from 'fast-check';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

let draws = 0;
export const sample = <Value>(of: fc.Arbitrary<Value>, count: number) =>
  fc.sample(of, { seed: SEED * 1e6 + draws++, numRuns: count * SCALE });

/** None of these names a host, so no generated setting can point anywhere. */
export const oddText = fc.oneof(
  fc.constantFrom(
    ...['', ' ', '\0', 'a\0b', '\ud800', '\r\nx: y', '__proto__', 'constructor', 'toString'],
    ...['$ne', 'a.b', '..', '*', '>', '(', '%', '-1', '1e999', 'null', '😀', 'x'.repeat(3000)],
    ...['0000-00-00', '9999-12-31T23:59:59Z', 'notes', 'proven', 'cleo', 'notes__get_echo'],
  ),
  fc.string({ unit: 'binary', maxLength: 8 }),
);

export const oddValue = fc.oneof(
  oddText,
  fc.constantFrom(null, true, 0, -1, 0.5, 2 ** 53, 1e308, [], {}, [null], { $gt: '' }),
  fc.constant(JSON.parse('{"__proto__":{"a":1},"toString":1}')),
  fc.dictionary(oddText, oddText, { maxKeys: 2 }),
  fc.jsonValue({ maxDepth: 2 }),
);

export const brokenBody = fc.oneof(
  fc.constantFrom(
    '',
    '{',
    '{"a":',
    'null',
    '[]',
    '"a"',
    '{"a":1,"a":2}',
    '{"a":1e999}',
    '\ufeff{}',
  ),
  fc.constantFrom('['.repeat(5000), `${'{"a":'.repeat(200)}1${'}'.repeat(200)}`),
  fc.uint8Array({ maxLength: 40 }),
);

export const inUrl = (text: string) => encodeURIComponent(text.toWellFormed());

export const oddSegment = fc.oneof(
  { weight: 4, arbitrary: oddText.map((text) => inUrl(text) || '-') },
  fc.constantFrom('%', '%ff', '%c0%af'),
);

export const oddHeader = fc.oneof(
  fc.stringMatching(/^[!-~]{0,30}$/),
  fc.constantFrom('Bearer', 'Basic %%%', 'a=%; =; b', 'null', '\xff', '=?base64?%?=', '-1'),
);

export const someOf = <Value>(names: string[], value: fc.Arbitrary<Value>) =>
  fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 3 });

const SCALARS = {
  string: fc.constantFrom('notes', 'proven', 'cleo', 'notes__get_echo', 'a', 'true'),
  integer: fc.integer({ min: 1, max: 5 }),
  number: fc.integer({ min: 1, max: 5 }),
  boolean: fc.boolean(),
};

function fitting(schema, depth: number): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => nearly(choice, depth)));
  if (schema.enum ?? schema.const) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.items) return fc.array(nearly(schema.items, depth + 1), { maxLength: 2 });
  if (!schema.properties) return SCALARS[schema.type] ?? oddValue;
  const fields = Object.entries(schema.properties).map(([name, of]) => [
    name,
    nearly(of, depth + 1),
  ]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

/** Values that mostly fit a JSON Schema, so that the odd parts get past the first check. */
export function nearly(schema, depth = 0): fc.Arbitrary<unknown> {
  if (depth > 3) return oddValue;
  if (depth === 0) return fitting(schema, depth);
  const odd = schema.type === 'string' ? fc.oneof(oddText, oddText, oddValue) : oddValue;
  return fc.oneof({ weight: 2, arbitrary: fitting(schema, depth) }, odd);
}
