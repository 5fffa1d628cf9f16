import { evaluate, type ASTNode } from '@marcbachmann/cel-js';
import { parseExact } from '@toolgate/contracts/json';
import { isAmong } from './equality';
import { Fraction, isDecimal } from './fraction';
import { compareNumbers, doubleOf, fractionOf, isNumeric, LongNumber } from './numbers';
import { readLongNumber } from './readings';
import { nameOf } from './syntax';
import { toCel } from './values';

/** Gives `undefined` for operands that are the library's to handle. */
export type Operator = (left: unknown, right: unknown) => unknown;

const DOUBLE_TYPE: unknown = evaluate('double');

const isDouble = (value: unknown): boolean =>
  typeof value === 'number' || value instanceof LongNumber;

function comparison(holds: (order: number) => boolean): Operator {
  return (left, right) =>
    isNumeric(left) && isNumeric(right) ? holds(compareNumbers(left, right)) : undefined;
}

/** Arithmetic on two ints is exact already. */
function arithmetic(apply: (left: Fraction, right: Fraction) => Fraction | undefined): Operator {
  return (left, right) => {
    if (!isNumeric(left) || !isNumeric(right)) return undefined;
    if (!isDouble(left) && !isDouble(right)) return undefined;
    const result = apply(fractionOf(left), fractionOf(right));
    return result && doubleOf(result);
  };
}

const OPERATORS: Partial<Record<string, Operator>> = {
  '<': comparison((order) => order < 0),
  '<=': comparison((order) => order <= 0),
  '>': comparison((order) => order > 0),
  '>=': comparison((order) => order >= 0),
  '==': (left, right) => isAmong(left, [right]),
  '!=': (left, right) => !isAmong(left, [right]),
  in: (left, right) => (Array.isArray(right) ? isAmong(left, right) : undefined),
  '+': arithmetic((left, right) => left.plus(right)),
  '-': arithmetic((left, right) => left.plus(right.negated())),
  '*': arithmetic((left, right) => left.times(right)),
  '/': arithmetic((left, right) => (right.numerator === 0n ? undefined : left.dividedBy(right))),
  '%': arithmetic((left, right) => (right.numerator === 0n ? undefined : left.remainder(right))),
  '-_': (value) => (value instanceof LongNumber ? doubleOf(value.fraction.negated()) : undefined),
};

function toDouble(value: unknown): unknown {
  if (isNumeric(value)) return isDouble(value) ? value : doubleOf(fractionOf(value));
  if (typeof value !== 'string') return undefined;
  if (isDecimal(value)) {
    const number = doubleOf(Fraction.ofDecimal(value));
    return typeof number === 'number' ? number : readLongNumber(number.toString());
  }
  // The library also takes hexadecimal, octal and binary.
  return /^0[box][\da-f]+$/i.test(value) ? toDouble(BigInt(value)) : undefined;
}

function toWhole(value: unknown): unknown {
  return isNumeric(value) && isDouble(value) ? fractionOf(value).truncated() : undefined;
}

function fromJson(value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return undefined;
  return toCel(parseExact(Buffer.from(value as Uint8Array).toString()));
}

const CONVERSIONS = new Map<string, Operator>([
  ['double', toDouble],
  ['int', toWhole],
  ['json', fromJson],
  ['type', (value) => (value instanceof LongNumber ? DOUBLE_TYPE : undefined)],
]);

/** What computes, compares or converts without rounding in a node's place, if anything has to. */
export function exactOperatorFor(node: ASTNode): Operator | undefined {
  return OPERATORS[node.op] ?? CONVERSIONS.get(nameOf(node));
}
