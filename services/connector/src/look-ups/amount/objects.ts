import { isJsonObject, parseExact, type JsonObject } from '@toolgate/contracts/json';
import { MAX_NESTING } from '@toolgate/contracts/primitives';

/** These servers take and give JSON inside strings as readily as JSON itself. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseExact(value);
  } catch {
    return value;
  }
}

/** Keys under which people write freely, so that what stands there could pose as anything. */
const FREE_TEXT = /^(metadata|description|advertiser_request|(\w+_)?name)$/;

/** Every object in a value, outermost first. */
export function objectsIn(value: unknown): JsonObject[] {
  const objects: JsonObject[] = [];
  function visit(written: unknown, depth: number): void {
    const node = depth > MAX_NESTING ? undefined : decoded(written);
    if (Array.isArray(node)) node.forEach((item) => visit(item, depth + 1));
    if (!isJsonObject(node)) return;
    objects.push(node);
    for (const [key, item] of Object.entries(node)) {
      if (!FREE_TEXT.test(key)) visit(item, depth + 1);
    }
  }
  visit(value, 0);
  return objects;
}

export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null;
}
