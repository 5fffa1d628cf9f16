import { Environment } from '@marcbachmann/cel-js';
import { Fraction, isDecimal } from './fraction';
import { compareNumbers, fractionOf, isNumeric, type Numeric } from './numbers';

/** Text met the number that it spells. Many tools take the two alike, and CEL does not. */
export class TextForNumber extends Error {
  override message = 'it compares a number with the same number as text';
}

/** For timestamps, durations, bytes and types. */
const isEqualInCel = new Environment({ unlistedVariablesAreDyn: true }).parse('left == right');

function membersOf(value: object): Map<unknown, unknown> | undefined {
  if (value instanceof Map) return value;
  // What `JSON.parse` made may be of another realm, with an `Object` of its own.
  const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
  return isPlain ? new Map(Object.entries(value)) : undefined;
}

function spells(text: unknown, number: Numeric): boolean {
  if (typeof text !== 'string' || !isDecimal(text.trim())) return false;
  const fraction = fractionOf(number);
  // A hash such as `12e45678` reads as a number with too many digits to work out.
  if (Number(text) !== Number(fraction.toDecimal())) return false;
  return Fraction.ofDecimal(text.trim()).compare(fraction) === 0;
}

/** `undefined` if they differ only in that one has text where the other has that number. */
function equals(left: unknown, right: unknown): boolean | undefined {
  if (isNumeric(left)) {
    if (isNumeric(right)) return compareNumbers(left, right) === 0;
    return spells(right, left) ? undefined : false;
  }
  if (isNumeric(right)) return equals(right, left);
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) {
    return left === right;
  }
  if (Array.isArray(left) || Array.isArray(right)) {
    if (!Array.isArray(left) || !Array.isArray(right) || left.length !== right.length) return false;
    return allOf(left.map((item, index) => equals(item, right[index])));
  }
  const [ours, theirs] = [membersOf(left), membersOf(right)];
  if (!ours && !theirs) return isEqualInCel({ left, right }) as boolean;
  if (!ours || ours.size !== theirs?.size) return false;
  return allOf([...ours].map(([key, member]) => equals(member, theirs.get(key))));
}

function allOf(answers: (boolean | undefined)[]): boolean | undefined {
  if (answers.includes(false)) return false;
  return answers.includes(undefined) ? undefined : true;
}

/** CEL's `in` for a list, with numbers compared exactly at any depth. */
export function isAmong(value: unknown, list: unknown[]): boolean {
  let isInDoubt = false;
  for (const item of list) {
    const answer = equals(value, item);
    if (answer) return true;
    isInDoubt ||= answer === undefined;
  }
  if (isInDoubt) throw new TextForNumber();
  return false;
}
