import {
  asJsonObject,
  isJsonObject,
  sortKeys,
  stringifyExact,
  valueAt,
  type JsonObject,
} from '@toolgate/contracts/json';

/** One field that has a new value. `null` empties it. */
export interface Edit {
  path: string[];
  value: unknown;
}

/** Sorts lists, since the order of checked boxes means nothing. */
function comparable(value: unknown): string {
  const isNames = Array.isArray(value) && value.every((item) => typeof item === 'string');
  return stringifyExact(sortKeys(isNames ? value.toSorted() : (value ?? null)));
}

export const isSame = (left: unknown, right: unknown): boolean =>
  comparable(left) === comparable(right);

/** A field that was left alone gives its text back trimmed, or with other line ends. */
function isUntouched(shown: unknown, typed: unknown): boolean {
  if (typeof shown !== 'string') return isSame(shown, typed);
  const text = shown.replace(/\r\n?/g, '\n');
  return [text, text.trim()].includes((typed ?? '') as string);
}

/**
 * The fields of `typed` that differ from those `shown`. What the form has no field for is never
 * among them. For a merge patch, each field of an inner object counts by itself.
 */
export function editsIn(shown: JsonObject, typed: JsonObject, isPatch: boolean): Edit[] {
  return Object.entries(typed).flatMap(([key, value]) => {
    const before = valueAt(shown, [key]);
    if (isPatch && isJsonObject(value)) {
      const inner = editsIn(asJsonObject(before), value, isPatch);
      return inner.map((edit) => ({ ...edit, path: [key, ...edit.path] }));
    }
    return isUntouched(before, value) ? [] : [{ path: [key], value: value ?? null }];
  });
}

function withEdit(fields: JsonObject, { path: [key = '', ...rest], value }: Edit): JsonObject {
  if (rest.length === 0) return { ...fields, [key]: value };
  return {
    ...fields,
    [key]: withEdit(asJsonObject(valueAt(fields, [key])), { path: rest, value }),
  };
}

export const withEdits = (fields: JsonObject, edits: Edit[]): JsonObject =>
  edits.reduce(withEdit, fields);

/** The fields that both `mine` and somebody else changed, to different values. */
export function clashesWith(mine: Edit[], shown: JsonObject, latest: JsonObject): Edit[] {
  return mine.flatMap(({ path, value }) => {
    const theirs = valueAt(latest, path) ?? null;
    const agrees = isSame(theirs, valueAt(shown, path)) || isSame(theirs, value);
    return agrees ? [] : [{ path, value: theirs }];
  });
}
