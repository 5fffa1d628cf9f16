import { spend } from './time-limit';

/** Of a number as it would be written without an exponent. A result may have twice as many. */
const MAX_DIGITS = 1000;

const TOO_LARGE = 10n ** BigInt(2 * MAX_DIGITS);
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const STEPS_PER_DIVISION = 200;

/** More than a double has. */
const DIGITS_TO_ROUND_FROM = 40;

export class TooManyDigits extends Error {
  override message = `a number has more than ${MAX_DIGITS} digits`;
}

const magnitude = (whole: bigint): bigint => (whole < 0n ? -whole : whole);

function greatestCommonDivisor(left: bigint, right: bigint): bigint {
  while (right !== 0n) {
    spend(STEPS_PER_DIVISION);
    [left, right] = [right, left % right];
  }
  return left;
}

function trailingZerosOf(digits: string): number {
  let count = 0;
  while (digits[digits.length - 1 - count] === '0') count += 1;
  return count;
}

/** Decimal text as digits times a power of ten. */
function partsOf(text: string): { sign: string; digits: string; power: number } {
  const [, sign = '', whole = '', decimals = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  return { sign, digits: whole + decimals, power: Number(exponent) - decimals.length };
}

export function isDecimal(text: string): boolean {
  return DECIMAL.test(text);
}

/** Of decimal text, however long. */
export function isWholeDecimal(text: string): boolean {
  const { digits, power } = partsOf(text);
  const zeros = trailingZerosOf(digits);
  return zeros === digits.length || power + zeros >= 0;
}

/** A rational number in its lowest terms. Nothing is rounded: too long a result throws. */
export class Fraction {
  readonly numerator: bigint;
  readonly denominator: bigint;

  constructor(numerator: bigint, denominator: bigint = 1n) {
    const divisor = greatestCommonDivisor(magnitude(numerator), magnitude(denominator));
    this.numerator = (denominator < 0n ? -numerator : numerator) / divisor;
    this.denominator = magnitude(denominator) / divisor;
    if (magnitude(this.numerator) >= TOO_LARGE || this.denominator >= TOO_LARGE) {
      throw new TooManyDigits();
    }
  }

  static ofDecimal(text: string): Fraction {
    const { sign, digits, power } = partsOf(text);
    if (Math.max(digits.length + Math.max(power, 0), -power) > MAX_DIGITS) {
      throw new TooManyDigits();
    }
    spend(STEPS_PER_DIVISION * (digits.length + Math.abs(power)));
    const [whole, scale] = [BigInt(sign + digits), 10n ** BigInt(Math.abs(power))];
    return power < 0 ? new Fraction(whole, scale) : new Fraction(whole * scale);
  }

  negated(): Fraction {
    return new Fraction(-this.numerator, this.denominator);
  }

  plus({ numerator, denominator }: Fraction): Fraction {
    const sum = this.numerator * denominator + numerator * this.denominator;
    return new Fraction(sum, this.denominator * denominator);
  }

  times({ numerator, denominator }: Fraction): Fraction {
    return new Fraction(this.numerator * numerator, this.denominator * denominator);
  }

  dividedBy({ numerator, denominator }: Fraction): Fraction {
    return new Fraction(this.numerator * denominator, this.denominator * numerator);
  }

  remainder({ numerator, denominator }: Fraction): Fraction {
    const rest = (this.numerator * denominator) % (numerator * this.denominator);
    return new Fraction(rest, this.denominator * denominator);
  }

  /** Below, at or above zero, as this is to the other. */
  compare({ numerator, denominator }: Fraction): number {
    return Math.sign(Number(this.numerator * denominator - numerator * this.denominator));
  }

  truncated(): bigint {
    return this.numerator / this.denominator;
  }

  toNearestDouble(): number {
    const places = String(this.denominator).length + DIGITS_TO_ROUND_FROM;
    return Number(`${(this.numerator * 10n ** BigInt(places)) / this.denominator}e-${places}`);
  }

  /** All its digits, unless they never end. */
  toDecimal(): string | undefined {
    const places = this.denominator.toString(2).length;
    const scaled = magnitude(this.numerator) * 10n ** BigInt(places);
    if (scaled % this.denominator !== 0n) return undefined;
    const digits = String(scaled / this.denominator).padStart(places + 1, '0');
    const whole = (this.numerator < 0n ? '-' : '') + digits.slice(0, -places);
    const decimals = digits.slice(-places, digits.length - trailingZerosOf(digits));
    return decimals === '' ? whole : `${whole}.${decimals}`;
  }
}
