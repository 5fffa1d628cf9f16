import { z } from 'zod';
import { parseInput } from '../errors/errors';
import { asJsonObject, isJsonObject, type JsonObject } from '../json/json';

export type Patch<Value> = {
  [Key in keyof Value]?:
    | (NonNullable<Value[Key]> extends unknown[] | string | number | boolean
        ? Value[Key]
        : Patch<NonNullable<Value[Key]>>)
    | null;
};

type PatchShape<Value> = {
  [Key in keyof Value]-?: z.ZodOptional<z.ZodType<Patch<Value>[Key], Patch<Value>[Key]>>;
};

function withoutDefault(field: z.ZodType): z.ZodType {
  const isWrapped =
    field instanceof z.ZodDefault ||
    field instanceof z.ZodPrefault ||
    field instanceof z.ZodOptional;
  return isWrapped ? withoutDefault(field.unwrap() as z.ZodType) : field;
}

/** The schema of a JSON merge patch: any field may be left out, and `null` resets it. */
export function patchOf<Schema extends z.ZodObject>(
  schema: Schema,
): z.ZodObject<PatchShape<z.output<Schema>>, z.core.$strict> {
  const fields = Object.entries<z.ZodType>(schema.shape).map(([name, field]) => {
    const bare = withoutDefault(field);
    const patch = (bare instanceof z.ZodObject ? patchOf(bare) : bare).nullable().optional();
    return [name, field.description ? patch.describe(field.description) : patch];
  });
  return z.strictObject(Object.fromEntries(fields)) as never;
}

function merge(target: unknown, patch: JsonObject): JsonObject {
  const merged = new Map(Object.entries(asJsonObject(target)));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else if (isJsonObject(value)) merged.set(key, merge(merged.get(key), value));
    else if (value !== undefined) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

/** Applies a merge patch, and fills in the defaults of whatever it reset. */
export function applyPatch<Value>(
  schema: z.ZodType<Value>,
  value: Value | undefined,
  patch: JsonObject,
): Value {
  return parseInput(schema, merge(value, patch));
}

/** The merge patch that turns `before` into `after`. */
export function patchBetween(before: JsonObject, after: JsonObject): JsonObject {
  const patch = new Map<string, unknown>();
  const [earlier, later] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  for (const key of new Set([...earlier.keys(), ...later.keys()])) {
    const [was, now] = [earlier.get(key), later.get(key)];
    if (JSON.stringify(was) === JSON.stringify(now)) continue;
    patch.set(key, isJsonObject(was) && isJsonObject(now) ? patchBetween(was, now) : (now ?? null));
  }
  return Object.fromEntries(patch);
}
