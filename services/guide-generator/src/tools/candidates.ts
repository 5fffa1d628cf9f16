import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';

const MAX_DEPTH = 6;
const MAX_STEPS = 200;
const MAX_CANDIDATES = 4;
const MAX_REPEATS = 5;
const MAX_TEXT_LENGTH = 200;

const BY_FORMAT = new Map<unknown, string>([
  ['date', '2025-01-31'],
  ['time', '09:00:00Z'],
  ['date-time', '2025-01-31T09:00:00Z'],
  ['duration', 'P1D'],
  ['uuid', '123e4567-e89b-42d3-a456-426614174000'],
  ['uri', 'https://example.com/'],
  ['url', 'https://example.com/'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
]);

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const numberOf = (value: unknown): number | undefined =>
  typeof value === 'number' ? value : undefined;

export const requiredOf = ({ required }: JsonObject): string[] =>
  listOf(required).filter((name) => typeof name === 'string');

/** The schema with what its `$ref` points to within the root. */
export function resolve(schema: unknown, root: JsonObject): JsonObject {
  const { $ref, ...own } = asJsonObject(schema);
  if (typeof $ref !== 'string' || !$ref.startsWith('#')) return own;
  const steps = $ref.split('/').slice(1);
  const target = steps.reduce<unknown>(
    (at, step) => asJsonObject(at)[step.replaceAll('~1', '/').replaceAll('~0', '~')],
    root,
  );
  return { ...asJsonObject(target), ...own };
}

/** A format that is not known here gets no text, since no check would catch a wrong one. */
function textsFor({ format, minLength, maxLength }: JsonObject): unknown[] {
  if (format !== undefined) return BY_FORMAT.has(format) ? [BY_FORMAT.get(format)] : [];
  const length = Math.min(numberOf(minLength) ?? 0, MAX_TEXT_LENGTH);
  return ['example', '1'].map((text) => text.padEnd(length, text).slice(0, numberOf(maxLength)));
}

function numbersFor(schema: JsonObject): unknown[] {
  const low = numberOf(schema.minimum) ?? numberOf(schema.exclusiveMinimum);
  const high = numberOf(schema.maximum) ?? numberOf(schema.exclusiveMaximum);
  const near = [low, low === undefined ? undefined : low + 1, high];
  return [numberOf(schema.multipleOf) ?? 1, ...near].filter((value) => value !== undefined);
}

/** Values that a schema suggests, likeliest first. They are guesses until they are validated. */
export function candidatesFor(start: unknown, root: JsonObject): unknown[] {
  let steps = 0;

  function ofType(schema: JsonObject, type: unknown, depth: number): unknown[] {
    if (type === 'string') return textsFor(schema);
    if (type === 'integer' || type === 'number') return numbersFor(schema);
    if (type === 'boolean') return [false];
    if (type === 'array') {
      const length = Math.min(Math.max(numberOf(schema.minItems) ?? 1, 1), MAX_REPEATS);
      return visit(schema.items, depth).map((item) => Array.from({ length }, () => item));
    }
    if (type !== 'object') return [];
    const properties = asJsonObject(schema.properties);
    const entries = requiredOf(schema).map((name) => [name, visit(properties[name], depth)[0]]);
    return entries.every(([, value]) => value !== undefined) ? [Object.fromEntries(entries)] : [];
  }

  function visit(given: unknown, depth: number): unknown[] {
    steps += 1;
    if (depth > MAX_DEPTH || steps > MAX_STEPS) return [];
    const schema = resolve(given, root);
    const stated = [schema.const, ...listOf(schema.examples), schema.example, schema.default];
    const branches = [schema.anyOf, schema.oneOf, schema.allOf].flatMap(listOf);
    const types = [schema.type ?? (schema.properties && 'object')].flat();
    const made = schema.enum
      ? listOf(schema.enum)
      : [
          ...types.slice(0, MAX_CANDIDATES).flatMap((type) => ofType(schema, type, depth + 1)),
          ...branches.flatMap((branch) => visit(branch, depth + 1)),
        ];
    const values = [...stated, ...made].filter((value) => value !== undefined && value !== null);
    return [...new Set(values)].slice(0, MAX_CANDIDATES);
  }

  return visit(start, 0);
}
