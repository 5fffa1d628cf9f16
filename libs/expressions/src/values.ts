import { ExactNumber, isJsonObject } from '@toolgate/contracts/json';
import { readLongNumber } from './readings';

/**
 * JSON as CEL takes it. Each object becomes a map, since cel-js would be misled by a key such as
 * `constructor`. `asInt` may make an int of a number, which is otherwise a double.
 */
export function toCel(value: unknown, asInt?: (value: unknown) => bigint | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => toCel(item, asInt));
  if (isJsonObject(value)) {
    return new Map(Object.entries(value).map(([key, member]) => [key, toCel(member, asInt)]));
  }
  return asInt?.(value) ?? (value instanceof ExactNumber ? readLongNumber(value.digits) : value);
}
