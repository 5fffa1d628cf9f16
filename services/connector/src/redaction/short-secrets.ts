import { asLiteral, spellingsOf } from './spellings';

/** A shorter value, such as `test` or `1234`, also occurs in ordinary results. */
const LONG_FROM = 8;
const DISTINCTIVE_FROM = 4;

/** An escape such as `\n` or `%3A` ends in a letter or digit, and is no part of the next word. */
const WORD_START = String.raw`(?<=^|[^\p{L}\p{N}]|\\[nrt]|%[\dA-Fa-f]{2})`;
const WORD_END = String.raw`(?![\p{L}\p{N}])`;

const NAMES = [
  'password',
  'passwd',
  'pwd',
  'pass',
  'pin',
  'secret',
  'token',
  'key',
  'bearer',
  'authorization',
];
const SPELT_NAMES = NAMES.flatMap((name) => [
  name,
  name.toUpperCase(),
  name.charAt(0).toUpperCase() + name.slice(1),
]).join('|');
const ENDS_IN_NAME = new RegExp(`(?:${SPELT_NAMES})$`);
const AFTER_NAME = String.raw`(?<=(?:${SPELT_NAMES})(?: is)?[ \t:="'\\]{1,8})`;

export const isShort = (secret: string): boolean => secret.length < LONG_FROM;

/** Such as that of `REQUIRE_TOKEN=1` or `API_KEY=none`. Hiding it would only garble results. */
export const isSwitchOrBlank = (value: string): boolean =>
  /^(0|1|true|false|yes|no|on|off|none|null)?$/i.test(value.trim());

export const isCredentialField = (name: string): boolean => ENDS_IN_NAME.test(name);

function isOrdinary(secret: string): boolean {
  return secret.length < DISTINCTIVE_FROM || /^(\p{L}+|\p{N}+)$/u.test(secret);
}

/**
 * Finds a short secret as a whole word. One that is an ordinary word or number counts only where a
 * credential stands: hiding each `test` would garble results, and give the password away.
 */
export function patternOfShort(secret: string): RegExp {
  const spelt = `(?:${[...new Set(spellingsOf(secret))].map(asLiteral).join('|')})`;
  const source = isOrdinary(secret)
    ? `${AFTER_NAME}${spelt}${WORD_END}|(?<=:)${spelt}(?=@)`
    : `${WORD_START}${spelt}${WORD_END}`;
  return new RegExp(source, 'gu');
}
