import { ExactNumber, isJsonObject } from '@toolgate/contracts/json';
import { MAX_NESTING, MAX_REQUEST_BYTES } from '@toolgate/contracts/primitives';
import { LongNumber } from '@toolgate/expressions';

const WHOLE_NUMBER = /^-?\d{1,20}$/;

/** A whole number that a double cannot hold is an int. */
export function asLargeInt(value: unknown): bigint | undefined {
  const isLarge = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (!isLarge && !(value instanceof ExactNumber)) return undefined;
  const digits = value instanceof ExactNumber ? value.digits : String(value);
  return WHOLE_NUMBER.test(digits) ? BigInt(digits) : undefined;
}

function scalarOf(value: unknown): unknown {
  if (value instanceof LongNumber) return scalarOf(value.toJsonValue());
  if (value instanceof Date) return value.toISOString();
  if (value === null || value instanceof ExactNumber || Number.isFinite(value)) return value;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  // An int is a bigint, and a uint holds one.
  const whole: unknown = value?.valueOf();
  if (typeof whole === 'bigint') return new ExactNumber(String(whole));
  throw new Error('An expression gives a value that JSON cannot hold.');
}

function entriesOf(value: unknown): [unknown, unknown][] | undefined {
  if (value instanceof Map) return [...value];
  if (!isJsonObject(value)) return undefined;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype ? Object.entries(value) : undefined;
}

/** What CEL gave, as JSON. It may hold one large value many times, so it is measured on the way. */
export function fromCel(result: unknown): unknown {
  let size = 0;

  function convert(value: unknown, depth: number): unknown {
    size += typeof value === 'string' ? 1 + value.length : 1;
    if (size > MAX_REQUEST_BYTES) throw new Error('The arguments are larger than 4 MiB.');
    if (depth > MAX_NESTING) throw new Error('The arguments are nested too deeply.');
    if (Array.isArray(value)) return value.map((item) => convert(item, depth + 1));
    const members = entriesOf(value)?.map(([key, member]) => [
      convert(String(key), depth),
      convert(member, depth + 1),
    ]);
    return members ? Object.fromEntries(members) : scalarOf(value);
  }

  return convert(result, 0);
}
