import { isSafeNumber } from 'lossless-json';

export * from './unseen';

export type JsonObject = Record<string, unknown>;

/** A number in value position with more digits, or a larger exponent, than a double may hold. */
const MAY_LOSE_DIGITS = /[:,[]\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/;

/** Exact numbers pass through the built-in JSON functions as strings that start with this. */
let writingMark: string | undefined;

/** A number kept as it was written, such as a 64-bit id. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toJSON(): string {
    if (writingMark === undefined) throw new NeedsExactWriter();
    return writingMark + this.digits;
  }
}

class NeedsExactWriter extends Error {
  override message = 'Write values from parseExact with stringifyExact.';
}

/** Like `JSON.parse`, but numbers that a double would alter survive `stringifyExact`. */
export function parseExact(text: string): unknown {
  if (!MAY_LOSE_DIGITS.test(text)) return JSON.parse(text);
  const mark = crypto.randomUUID();
  const marked = quoteUnsafeNumbers(text, mark);
  if (marked.length === text.length) return JSON.parse(text);
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(mark)
      ? new ExactNumber(value.slice(mark.length))
      : value,
  );
}

function quoteUnsafeNumbers(text: string, mark: string): string {
  const quoteOrNumber = /"|[:,[]\s*(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?=\s*[,\]}])/g;
  let marked = '';
  let copiedTo = 0;
  for (let match; (match = quoteOrNumber.exec(text));) {
    const digits = match[1];
    const end = quoteOrNumber.lastIndex;
    if (digits === undefined) {
      quoteOrNumber.lastIndex = endOfString(text, end);
    } else if (!isSafeNumber(digits)) {
      marked += `${text.slice(copiedTo, end - digits.length)}"${mark}${digits}"`;
      copiedTo = end;
    }
  }
  return marked + text.slice(copiedTo);
}

function endOfString(text: string, start: number): number {
  for (let quote = start - 1; (quote = text.indexOf('"', quote + 1)) !== -1;) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes += 1;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** JSON on one line unless indented, with each `ExactNumber` as it was read. */
export function stringifyExact(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch (error) {
    if (!(error instanceof NeedsExactWriter)) throw error;
  }
  writingMark = crypto.randomUUID();
  try {
    return JSON.stringify(value, null, indent).replace(
      new RegExp(`"${writingMark}([^"]*)"`, 'g'),
      '$1',
    );
  } finally {
    writingMark = undefined;
  }
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof ExactNumber)
  );
}

/** For reading outside data that should be an object. Anything else reads as an empty one. */
export function asJsonObject(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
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
