import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';

/** A copy of a server's schema that Ajv accepts, and what was learnt in making it. */
interface PreparedSchema {
  schema: JsonObject;
  subschemas: number;
  /** `items` is a list somewhere, as it could be before 2020-12. */
  hasOldTuples: boolean;
  /** Up to draft 7, keywords beside `$ref` mean nothing. */
  ignoreKeywordsWithRef: boolean;
}

const HOLDS_DATA = new Set(['const', 'enum', 'dependentRequired']);
const HOLDS_NAMED_SCHEMAS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  'definitions',
  '$defs',
]);
const WITHOUT_EFFECT = new Set(['$schema', '$async', 'default', 'example', 'examples']);
const COMBINING = ['$ref', 'allOf', 'anyOf', 'oneOf'];

function hasEffect(keyword: string, value: unknown): boolean {
  if (value === null) return keyword === 'const';
  // Draft 3 and many hand-written schemas put `required: true` on the property itself.
  if (keyword === 'required') return typeof value !== 'boolean';
  return !WITHOUT_EFFECT.has(keyword);
}

/** Draft 4 and OpenAPI 3.0 mark a bound as exclusive with a boolean beside it. */
function rewriteExclusiveBound(schema: JsonObject, flag: string, bound: string): void {
  if (typeof schema[flag] === 'boolean') schema[flag] = schema[flag] ? schema[bound] : undefined;
}

/** Ajv takes OpenAPI's `nullable` only beside `type`; servers put it anywhere. */
function rewriteNullable(schema: JsonObject): void {
  if (typeof schema.nullable !== 'boolean') return;
  const { nullable } = schema;
  delete schema.nullable;
  if (!nullable) return;
  if (schema.type !== undefined) schema.type = [...new Set([schema.type, 'null'].flat())];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  const combining = COMBINING.filter((keyword) => keyword in schema);
  if (combining.length === 0) return;
  const otherwise = Object.fromEntries(combining.map((keyword) => [keyword, schema[keyword]]));
  for (const keyword of combining) schema[keyword] = undefined;
  schema.allOf = [{ if: { type: 'null' }, else: otherwise }];
}

function mapValues(object: JsonObject, map: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

/** Subschemas stay where they are, so that each `$ref` still finds its target. */
export function prepareSchema(inputSchema: JsonObject): PreparedSchema {
  const oldDraft = /draft-0(\d)/.exec(String(inputSchema.$schema))?.[1];
  let subschemas = 0;
  let hasOldTuples = false;

  function prepareKeyword(value: unknown, keyword: string): unknown {
    if (HOLDS_DATA.has(keyword)) return value;
    if (HOLDS_NAMED_SCHEMAS.has(keyword) && isJsonObject(value)) return mapValues(value, prepare);
    // Unknown keywords too: a `$ref` may point into `components`.
    return prepare(value);
  }

  function prepare(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(prepare);
    if (!isJsonObject(value)) return value;
    subschemas += 1;
    hasOldTuples ||= Array.isArray(value.items);
    const kept = Object.entries(value).filter(([keyword, member]) => hasEffect(keyword, member));
    const schema = mapValues(Object.fromEntries(kept), prepareKeyword);
    if (oldDraft === '4' && typeof schema.id === 'string') schema.$id = schema.id;
    rewriteExclusiveBound(schema, 'exclusiveMinimum', 'minimum');
    rewriteExclusiveBound(schema, 'exclusiveMaximum', 'maximum');
    rewriteNullable(schema);
    return schema;
  }

  const schema = prepare(inputSchema) as JsonObject;
  return { schema, subschemas, hasOldTuples, ignoreKeywordsWithRef: oldDraft !== undefined };
}
