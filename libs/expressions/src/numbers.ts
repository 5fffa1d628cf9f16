// A double stands for the decimal that it is written as, so 0.1 is one tenth. JSON numbers for which
// that is not so come as `ExactNumber`, and in an expression as `LongNumber`.

import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { ExactNumber } from '@toolgate/contracts/json';
import { Fraction } from './fraction';

/** A number that no double stands for. It is worked out only when it is used. */
export class LongNumber {
  #fraction: Fraction | undefined;
  readonly digits: string | undefined;

  constructor(source: string | Fraction) {
    if (typeof source === 'string') this.digits = source;
    else this.#fraction = source;
  }

  get fraction(): Fraction {
    return (this.#fraction ??= Fraction.ofDecimal(this.digits as string));
  }

  /** Only digits that never end are rounded. */
  toJsonValue(): ExactNumber | number {
    const digits = this.digits ?? this.fraction.toDecimal();
    return digits === undefined ? this.fraction.toNearestDouble() : new ExactNumber(digits);
  }

  toString(): string {
    return this.fraction.toDecimal() ?? String(this.fraction.toNearestDouble());
  }

  /** Whatever would compute with it as a double fails instead. */
  valueOf(): never {
    throw new TypeError('A long number cannot be rounded.');
  }
}

export type Numeric = number | bigint | UnsignedInt | LongNumber | ExactNumber;

/** Infinity and NaN are left out, since they have no digits. */
export function isNumeric(value: unknown): value is Numeric {
  if (typeof value !== 'object') return typeof value === 'bigint' || Number.isFinite(value);
  return (
    value instanceof LongNumber || value instanceof ExactNumber || value instanceof UnsignedInt
  );
}

export function fractionOf(value: Numeric): Fraction {
  if (value instanceof LongNumber) return value.fraction;
  if (value instanceof ExactNumber) return Fraction.ofDecimal(value.digits);
  if (typeof value !== 'number') return new Fraction(value.valueOf());
  if (Number.isSafeInteger(value)) return new Fraction(BigInt(value));
  return Fraction.ofDecimal(String(value));
}

/** What CEL calls a double, with this exact value. */
export function doubleOf(fraction: Fraction): number | LongNumber {
  const nearest = fraction.toNearestDouble();
  const isExact = Number.isFinite(nearest) && fractionOf(nearest).compare(fraction) === 0;
  return isExact ? nearest : new LongNumber(fraction);
}

/** Below 2^53, a double compares with doubles and whole numbers just as its decimal does. */
function comparesNatively(value: Numeric): value is number | bigint {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value === 'bigint';
}

/** Below, at or above zero, as `left` is to `right`. It may throw `TooManyDigits`. */
export function compareNumbers(left: Numeric, right: Numeric): number {
  if (!comparesNatively(left) || !comparesNatively(right)) {
    return fractionOf(left).compare(fractionOf(right));
  }
  return left < right ? -1 : Number(left > right);
}
