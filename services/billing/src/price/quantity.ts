import type { Bound } from '@toolgate/contracts/billing';
import { valueAt, type JsonObject } from '@toolgate/contracts/json';

/** Why a call's price has no upper bound, and what would give it one. */
export class Unbounded extends Error {
  constructor(
    why: string,
    readonly nextStep: string = 'Use another endpoint, or tell an owner.',
  ) {
    super(why);
  }
}

function itemsIn(args: JsonObject, paths: string[]): number {
  const counts = paths.map((path) => {
    const list = valueAt(args, path) ?? [];
    if (Array.isArray(list)) return list.length;
    throw new Unbounded(`${path} is not a list.`, `Give ${path} as a list.`);
  });
  return Math.max(
    1,
    counts.reduce((sum, count) => sum + count, 0),
  );
}

function countOf({ limit, length_of, at_most }: Bound, args: JsonObject): number {
  if (at_most !== undefined) return at_most;
  if (length_of !== undefined) {
    const value = valueAt(args, length_of);
    if (typeof value === 'string' || Array.isArray(value)) return value.length;
    throw new Unbounded(`${length_of} is not given.`, `Give ${length_of}.`);
  }
  const value = valueAt(args, limit as string);
  // To many endpoints, a limit of 0 means "all".
  if (typeof value === 'number' && value >= 1) return Math.ceil(value);
  throw new Unbounded(`${limit} sets no limit.`, `Set ${limit} to a number from 1 up.`);
}

/** The most units that these arguments can be billed for, by the owner's rule. */
export function mostUnits(unit: string, bound: Bound | undefined, args: JsonObject): number {
  if (bound?.unit !== unit) {
    throw new Unbounded(
      `It is billed by the ${unit}, and no rule says which argument limits that.`,
      `Ask an owner to give this endpoint a bound with the unit "${unit}".`,
    );
  }
  const slack = bound.slack * itemsIn(args, bound.slack_per);
  return countOf(bound, args) * itemsIn(args, bound.times) + slack;
}
