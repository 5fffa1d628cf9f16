// Most servers round a number that has more decimals than a double, so 99.999999999999999999 is 100
// to them. A long whole number has one reading only: it is an id, and its server keeps its digits.

import { isWholeDecimal } from './fraction';
import { LongNumber } from './numbers';

let isRounding = false;
let hasTwoReadings = false;

/** A number in the data that no double stands for. */
export function readLongNumber(digits: string): LongNumber | number {
  if (isWholeDecimal(digits)) return new LongNumber(digits);
  hasTwoReadings = true;
  return isRounding ? Number(digits) : new LongNumber(digits);
}

/** Whether a condition holds for its data as written, or else as a server that rounds would read it. */
export function holdsInEitherReading(condition: () => boolean): boolean {
  hasTwoReadings = false;
  if (condition()) return true;
  if (!hasTwoReadings) return false;
  isRounding = true;
  try {
    return condition();
  } finally {
    isRounding = false;
  }
}
