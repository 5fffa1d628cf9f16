// Ajv generates code for each schema, which takes a millisecond and holds 5 kB or more. Most tools'
// schemas use only a few plain keywords, and arguments that fit those can be cleared without it.

import { holdsExactNumber, isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { exactTestOf, type Test } from './schema-values';

/** Throws if the keyword's value is not of the usual form. */
type Keyword = (expected: unknown, schema: JsonObject) => Test;

const ANNOTATION = /^(title|description|deprecated|readOnly|writeOnly|\$comment|x-.*)$/;

const always: Test = () => true;
const never: Test = () => false;
const isText = (value: unknown): value is string => typeof value === 'string';
const isNumber = (value: unknown): value is number => typeof value === 'number';

const TYPES = new Map<unknown, Test>([
  ['string', isText],
  ['number', isNumber],
  ['integer', Number.isInteger],
  ['boolean', (value) => typeof value === 'boolean'],
  ['null', (value) => value === null],
  ['array', Array.isArray],
  ['object', isJsonObject],
]);

function assertPlain(condition: boolean): asserts condition {
  if (!condition) throw new Error('The schema is not plain.');
}

function allOf(tests: Test[]): Test {
  if (tests.length === 1) return tests[0] as Test;
  return (value) => tests.every((test) => test(value));
}

function anyOf(tests: Test[]): Test {
  assertPlain(tests.length > 0);
  if (tests.length === 1) return tests[0] as Test;
  return (value) => tests.some((test) => test(value));
}

function typeNamed(name: unknown): Test {
  const test = TYPES.get(name);
  assertPlain(test !== undefined);
  return test;
}

function testsOf(schemas: unknown): Test[] {
  assertPlain(Array.isArray(schemas));
  return schemas.map(testOf);
}

function bound(holds: (value: unknown, limit: number) => boolean): Keyword {
  return (limit) => {
    assertPlain(isNumber(limit));
    return (value) => holds(value, limit);
  };
}

/** Lengths count characters, and a character is one or two of JavaScript's units. */
function hasCharacters(text: string, least: number): boolean {
  return text.length >= 2 * least || [...text].length >= least;
}

function properties(schemas: unknown): Test {
  // Ajv takes a property of this name for an additional one.
  assertPlain(isJsonObject(schemas) && !Object.hasOwn(schemas, '__proto__'));
  const fields = Object.entries(schemas).map(([name, schema]) => ({ name, test: testOf(schema) }));
  return (value) =>
    !isJsonObject(value) ||
    fields.every(({ name, test }) => !Object.hasOwn(value, name) || test(value[name]));
}

function additionalProperties(schema: unknown, { properties: named = {} }: JsonObject): Test {
  const test = testOf(schema);
  const known = new Set(Object.keys(named as JsonObject));
  return (value) =>
    !isJsonObject(value) || Object.keys(value).every((key) => known.has(key) || test(value[key]));
}

function required(names: unknown): Test {
  assertPlain(Array.isArray(names) && names.every(isText));
  return (value) => !isJsonObject(value) || names.every((name) => Object.hasOwn(value, name));
}

function items(schema: unknown): Test {
  const test = testOf(schema);
  return (value) => !Array.isArray(value) || value.every((item) => test(item));
}

const EXACT = ['const', 'enum', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];

const KEYWORDS = new Map<string, Keyword>([
  ...EXACT.map((name): [string, Keyword] => [name, (expected) => exactTestOf(name, expected)]),
  ['type', (names) => anyOf([names].flat().map(typeNamed))],
  ['anyOf', (schemas) => anyOf(testsOf(schemas))],
  ['allOf', (schemas) => allOf(testsOf(schemas))],
  ['maxLength', bound((value, most) => !isText(value) || value.length <= most)],
  ['minLength', bound((value, least) => !isText(value) || hasCharacters(value, least))],
  ['maxItems', bound((value, most) => !Array.isArray(value) || value.length <= most)],
  ['minItems', bound((value, least) => !Array.isArray(value) || value.length >= least)],
  ['items', items],
  ['properties', properties],
  ['additionalProperties', additionalProperties],
  ['required', required],
]);

function hasEffect([keyword, value]: [string, unknown]): boolean {
  // An object may hold an `$id`, which Ajv heeds wherever it stands.
  return value !== undefined && (typeof value === 'object' || !ANNOTATION.test(keyword));
}

function testOf(schema: unknown): Test {
  if (typeof schema === 'boolean') return schema ? always : never;
  assertPlain(isJsonObject(schema));
  const keywords = Object.entries(schema).filter(hasEffect);
  return allOf(
    keywords.map(([name, expected]) => {
      const keyword = KEYWORDS.get(name);
      assertPlain(keyword !== undefined);
      return keyword(expected, schema);
    }),
  );
}

/**
 * Gives a test for a prepared schema that has only plain keywords. What passes it fits the schema.
 * What does not is for Ajv to judge, and so are arguments that hold a long number.
 */
export function plainTestOf(schema: JsonObject): Test | undefined {
  try {
    return holdsExactNumber(schema) ? undefined : testOf(schema);
  } catch {
    return undefined;
  }
}
