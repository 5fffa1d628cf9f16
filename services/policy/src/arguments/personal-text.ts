import { holdsEmailAddress } from './email-address';
import { holdsPhoneNumber, SEVEN_DIGITS, type FieldKind } from './phone-number';
import { DISGUISES, plainText } from './plain-text';

/** `a@b.co` */
const SHORTEST = 6;

/** Kept apart, since V8 skips through a text for each, but tries their union at every character. */
const SUSPECTS = [/@/, SEVEN_DIGITS, ...DISGUISES];

/** A quick look that clears most text, and the JSON of most arguments as a whole. */
export function mayHoldPersonalData(text: string): boolean {
  return text.length >= SHORTEST && SUSPECTS.some((suspect) => suspect.test(text));
}

export function holdsPersonalData(text: string, field: FieldKind): boolean {
  if (!mayHoldPersonalData(text)) return false;
  const plain = plainText(text);
  return holdsEmailAddress(plain) || holdsPhoneNumber(plain, field);
}
