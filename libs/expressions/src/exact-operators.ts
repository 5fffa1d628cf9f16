import type { ASTNode } from '@marcbachmann/cel-js';
import { parseExact } from '@toolgate/contracts/json';
import type { CheckedNode } from './cost';
import { isAmong } from './equality';
import { Fraction, isDecimal } from './fraction';
import { compareNumbers, doubleOf, fractionOf, isNumeric, LongNumber } from './numbers';
import { readLongNumber } from './readings';
import { toCel } from './values';

/** Gives `undefined` for operands that are the library's to handle. */
type Operator = (left: unknown, right: unknown) => unknown;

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
  if (typeof value !== 'string') return value;
  if (isDecimal(value)) {
    const number = doubleOf(Fraction.ofDecimal(value));
    return typeof number === 'number' ? number : readLongNumber(number.toString());
  }
  // The library also takes hexadecimal, octal and binary.
  return /^0[box][\da-f]+$/i.test(value) ? toDouble(BigInt(value)) : value;
}

function toWhole(value: unknown): unknown {
  return isNumeric(value) && isDouble(value) ? fractionOf(value).truncated() : value;
}

function fromJson(value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  return toCel(parseExact(Buffer.from(value as Uint8Array).toString()));
}

/** Each gives its operand back if that is the library's to convert, or to refuse. */
const CONVERSIONS = new Map([
  ['double', toDouble],
  ['int', toWhole],
  ['json', fromJson],
]);

function keepDigits(literal: ASTNode, source: string): void {
  const written = Fraction.ofDecimal(source.slice(literal.start, literal.end));
  Object.assign(literal, { args: doubleOf(written) });
}

function makeExact(node: CheckedNode): void {
  const { handle } = node;
  if (handle === undefined) return;
  const operator = OPERATORS[node.op];
  if (operator) {
    node.handle = (...given) => operator(given[0], given[1]) ?? handle(...given);
  }
  const convert = (node.op === 'call' || node.op === 'rcall') && CONVERSIONS.get(node.args[0]);
  if (convert) {
    node.handle = (...given) => {
      const [operand] = given[0] as unknown as unknown[];
      const converted = convert(operand);
      return converted === operand ? handle(...given) : converted;
    };
  }
}

/** Has a checked expression compute and compare without rounding. */
export function useExactNumbers(nodes: ASTNode[], source: string): void {
  for (const node of nodes) {
    if (node.op === 'value' && typeof node.args === 'number') keepDigits(node, source);
    else makeExact(node);
  }
}
