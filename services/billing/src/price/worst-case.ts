import type { Bound } from '@toolgate/contracts/billing';
import { valueAt, type JsonObject } from '@toolgate/contracts/json';
import { roundUpToMicros } from '@toolgate/contracts/primitives';
import { Price, type Leaf, type Matrix, type Selector, type Tier, type When } from './price';
import { mostUnits, Unbounded } from './quantity';

const PARTS = { body: 'body', queryParam: 'queryParams', pathParam: 'pathParams' } as const;

/** The shortest month, which fits most often. */
const PERIOD_SECONDS = { MINUTE: 60, DAY: 86_400, MONTH: 28 * 86_400 };

type Units = (unit: string) => number;

/** Part blocks are taken to round up. */
function blocks(units: number, per: number = 1): bigint {
  return BigInt(Math.min(Math.ceil(units / per), Number.MAX_SAFE_INTEGER));
}

function boundOfLeaf(leaf: Leaf, units: Units): bigint {
  const fee = leaf.flatFee ?? 0n;
  switch (leaf.type) {
    case 'PER_CALL':
      return fee + leaf.amount;
    case 'PER_RESULT':
      return fee + leaf.amount * blocks(units('result'));
    case 'PER_UNIT':
    case 'PER_TOKEN':
      return fee + leaf.amount * blocks(units(leaf.unit), leaf.per);
    case 'METERED':
      return (
        fee + leaf.amount * blocks(units('second'), PERIOD_SECONDS[leaf.per.unit] * leaf.per.count)
      );
    case 'BY_PERIOD':
      throw new Unbounded('It is a rent, which recurs until it is ended.');
  }
}

function selected(args: JsonObject, selector: Selector): unknown {
  return selector.in === 'output'
    ? undefined
    : valueAt(args, `${PARTS[selector.in]}.${selector.key}`);
}

/** Monid matches loosely, so values differ for certain only if no reading makes them alike. */
function surelyDiffers(given: unknown, wanted: When[string]): boolean {
  if (typeof given !== typeof wanted) return false;
  const plain = (value: unknown): string => String(value).trim().toLowerCase();
  return plain(given) !== plain(wanted) && Number(given) !== Number(wanted);
}

function rowsThatMayApply(matrix: Matrix, args: JsonObject): Leaf[] {
  const given = new Map(matrix.selectors.map((each) => [each.key, selected(args, each)]));
  const isExact = ({ when }: { when: When }): boolean =>
    Object.entries(when).every(([key, wanted]) => given.get(key) === wanted);
  const isNarrowed = ![...given.values()].includes(undefined) && matrix.variants.some(isExact);
  if (!isNarrowed) {
    const rows = matrix.variants.map(({ price }) => price);
    return matrix.default ? [...rows, matrix.default] : rows;
  }
  return matrix.variants
    .filter(({ when }) =>
      Object.entries(when).every(([key, wanted]) => !surelyDiffers(given.get(key), wanted)),
    )
    .map(({ price }) => price);
}

/** Only a differing argument rules a tier out. A missing one may be a value that Monid derives. */
function isSwitchedOff({ when }: Tier, args: JsonObject): boolean {
  return Object.entries(when ?? {}).some(([key, wanted]) => {
    const given = Object.values(PARTS)
      .map((part) => valueAt(args, `${part}.${key}`))
      .filter((value) => value !== undefined);
    return given.length > 0 && given.every((value) => surelyDiffers(value, wanted));
  });
}

function boundOfTier({ selector, price }: Tier, args: JsonObject): bigint {
  if (!selector) return boundOfLeaf(price, () => 1);
  if (selector.in === 'output') {
    throw new Unbounded(`A part of it depends on ${selector.key}, known only after the run.`);
  }
  const value = selected(args, selector);
  const count = Array.isArray(value) ? value.length : value;
  if (typeof count !== 'number' || count < 1) {
    const path = `${PARTS[selector.in]}.${selector.key}`;
    throw new Unbounded(`A part of it depends on ${path}.`, `Set ${path} to 1 or more.`);
  }
  const billed = Math.max(0, count - (selector.offset ?? 0));
  const times = price.type === 'PER_CALL' ? blocks(Math.max(1, billed)) : 1n;
  return times * boundOfLeaf(price, () => billed);
}

function boundOf(price: Price, args: JsonObject, units: Units): bigint {
  if (price.type === 'PER_UNIT_MATRIX') {
    return rowsThatMayApply(price, args)
      .map((leaf) => boundOfLeaf(leaf, units))
      .reduce((highest, each) => (each > highest ? each : highest));
  }
  if (price.type !== 'TIERED') return boundOfLeaf(price, units);
  return price.tiers
    .filter((tier) => !isSwitchedOff(tier, args))
    .reduce(
      (sum, tier) => sum + boundOfTier(tier, args),
      price.default ? boundOfLeaf(price.default, units) : 0n,
    );
}

export type WorstCase = { micros: number } | { why: string; next_step: string };

/** The most that Monid can charge for these arguments, or why there is no such figure. */
export function worstCase(stated: unknown, args: JsonObject, bound?: Bound): WorstCase {
  try {
    const { data: price } = Price.safeParse(stated);
    if (!price) throw new Unbounded('Monid states no price that Toolgate can read.');
    const picos = boundOf(price, args, (unit) => mostUnits(unit, bound, args));
    return { micros: roundUpToMicros(picos) };
  } catch (error) {
    if (error instanceof Unbounded) return { why: error.message, next_step: error.nextStep };
    throw error;
  }
}
