import { mayHaveMisreadKey, mayLoseDigits, newPrefix, parseWithStandIns } from './stand-ins';

export type JsonObject = Record<string, unknown>;

/** Values that are kept as they were written pass through `JSON.stringify` as stand-ins. */
let textsBeingWritten: string[] | undefined;

/** One serves for good, since no stand-in outlasts the writing. */
const WRITING_PREFIX = newPrefix();

/** Made once, since taking a stack costs as much as writing a large call. */
const NEEDS_EXACT_WRITER = new Error('Write values from parseExact with stringifyExact.');

function standInFor(json: string): string {
  if (textsBeingWritten === undefined) throw NEEDS_EXACT_WRITER;
  return WRITING_PREFIX + (textsBeingWritten.push(json) - 1);
}

/** A number kept as it was written, such as a 64-bit id. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toJSON(): string {
    return standInFor(this.digits);
  }
}

/** A string that is only passed on, kept as JSON. See `parseToPassOn`. */
export class LongString {
  constructor(readonly json: string) {}

  toJSON(): string {
    return standInFor(this.json);
  }
}

/** Like `JSON.parse`, but every key is right, and numbers keep their digits for `stringifyExact`. */
export function parseExact(text: string): unknown {
  if (!mayLoseDigits(text)) return parseRounded(text);
  return parseWithStandIns(text, (digits) => new ExactNumber(digits));
}

/** For what cannot take an `ExactNumber`: every key is right, and long numbers are rounded. */
export function parseRounded(text: string): unknown {
  const parsed: unknown = JSON.parse(text);
  return mayHaveMisreadKey(text, parsed) ? parseWithStandIns(text, Number) : parsed;
}

/** JSON on one line unless indented, with each `ExactNumber` and `LongString` as it was read. */
export function stringifyExact(value: unknown, indent?: number): string {
  // Unlike `join`, this copies nothing until the text is read.
  return stringifyInParts(value, indent).reduce((json, part) => json + part);
}

/** The same text in parts, each of whole characters, so that a long one need never be joined. */
export function stringifyInParts(value: unknown, indent?: number): string[] {
  try {
    return [JSON.stringify(value, null, indent)];
  } catch (error) {
    if (error !== NEEDS_EXACT_WRITER) throw error;
  }
  const texts: string[] = (textsBeingWritten = []);
  try {
    const [start = '', ...rest] = JSON.stringify(value, null, indent).split(`"${WRITING_PREFIX}`);
    const parts = [start];
    for (const piece of rest) {
      const quote = piece.indexOf('"');
      parts.push(texts[Number(piece.slice(0, quote))] as string, piece.slice(quote + 1));
    }
    return parts;
  } finally {
    textsBeingWritten = undefined;
  }
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof ExactNumber) &&
    !(value instanceof LongString)
  );
}

/** For reading outside data that should be an object. Anything else reads as an empty one. */
export function asJsonObject(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

/** Follows own fields along a path, which is a list of keys or a text such as `error.code`. */
export function valueAt(from: unknown, path: string | string[]): unknown {
  let value = from;
  for (const key of typeof path === 'string' ? path.split('.') : path) {
    value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** Only these fields of an object, in this order. */
export function pick<From, Key extends keyof From>(
  from: From,
  keys: readonly Key[],
): Pick<From, Key> {
  const picked = {} as Pick<From, Key>;
  for (const key of keys) picked[key] = from[key];
  return picked;
}

export function isDeeperThan(levels: number, value: unknown): boolean {
  const isArray = Array.isArray(value);
  if (!isArray && !isJsonObject(value)) return false;
  if (levels === 0) return true;
  return (isArray ? value : Object.values(value)).some((item) => isDeeperThan(levels - 1, item));
}

/** The same value with each object's keys in order, so that equal values are written alike. */
export function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isJsonObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortKeys(value[key])]));
}

export function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof ExactNumber) return true;
  if (Array.isArray(value)) return value.some(holdsExactNumber);
  for (const key in value) if (holdsExactNumber(value[key as keyof object])) return true;
  return false;
}
