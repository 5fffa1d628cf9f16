import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';

/** An added member has no `before`, and a removed one no `after`. */
export interface Change {
  path: string;
  before?: unknown;
  after?: unknown;
}

const PLAIN_KEY = /^[\w$-]+$/;

function pathTo(parent: string, key: string): string {
  if (!PLAIN_KEY.test(key)) return `${parent}[${JSON.stringify(key)}]`;
  return parent === '' ? key : `${parent}.${key}`;
}

function member(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

function changesAt(path: string, before: unknown, after: unknown): Change[] {
  if (isJsonObject(before) && isJsonObject(after)) {
    const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
    return keys.flatMap((key) =>
      changesAt(pathTo(path, key), member(before, key), member(after, key)),
    );
  }
  if (before === after || isDeepStrictEqual(before, after)) return [];
  if (before === undefined) return [{ path, after }];
  if (after === undefined) return [{ path, before }];
  return [{ path, before, after }];
}

/**
 * Every difference between two definitions, by path. Lists are shown whole, and nothing is cut
 * short, since an owner accepts all of it. Without `before`, each member of `after` is new.
 */
export function describeChanges(before: JsonObject | undefined, after: JsonObject): Change[] {
  return changesAt('', before ?? {}, after);
}
