const MAX_ROUNDS = 4;

const NO_BREAK_SPACE = /\u00a0/;
const SOFT_HYPHEN = /\u00ad/;
const PAST_LATIN_1 =
  /[\u0660-\u0669\u06f0-\u06f9\u2009-\u2013\u202a-\u202f\u2060\u2212\u3000\ufeff\uff01-\uff5e]/;

/** Other digits, spaces and dashes, invisible characters, and full-width forms. */
const LOOKALIKES = [NO_BREAK_SPACE, SOFT_HYPHEN, PAST_LATIN_1];
const LOOKALIKE = new RegExp(LOOKALIKES.map(({ source }) => source).join('|'), 'g');

/** Without one of these, `plainText` brings no `@` to light and joins no digits. */
export const DISGUISES = [/%[\da-fA-F]{2}|\\[u/]|&#|&commat;|[\d)]\+[\d(]/, ...LOOKALIKES];

/** One character in UTF-8, exactly as `decodeURIComponent` accepts it. */
const TAIL = '%[89ab][\\da-f]';
const PERCENT_ESCAPES = new RegExp(
  `(?:%[0-7][\\da-f]|%(?:c[2-9a-f]|d[\\da-f])${TAIL}|%(?:e0%[ab][\\da-f]|ed%[89][\\da-f]|e[1-9abcef]${TAIL})${TAIL}){1,256}`,
  'gi',
);
const BACKSLASH_ESCAPE = /\\(?<!\\\\)\\*(?:u[\da-fA-F]{4}|[nrt/"])/g;
const CHARACTER_REFERENCE = /&#(?:\d{1,5}|x[\da-f]{1,4});|&commat;/gi;
const FORM_FIELD = /=[\w%.+(-]*[\w)]\+/;
const FORM_SPACE = /\+(?<=[\w)]\+)/g;

function fromBackslash(escape: string): string {
  const body = escape.slice(escape.lastIndexOf('\\') + 1);
  if (body.length > 1) return String.fromCharCode(parseInt(body.slice(1), 16));
  return body === '/' || body === '"' ? body : '\n';
}

function fromReference(reference: string): string {
  return reference[1] === '#' ? String.fromCharCode(Number(`0${reference.slice(2, -1)}`)) : '@';
}

function fromLookalike(character: string): string {
  const code = character.charCodeAt(0);
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - 0xfee0);
  if (code >= 0x0660 && code <= 0x06f9) return String(code % 16);
  if ('\u2010\u2011\u2012\u2013\u2212'.includes(character)) return '-';
  return '\u00a0\u2009\u200a\u202f\u3000'.includes(character) ? ' ' : '';
}

function unescapeOnce(text: string): string {
  const spaced = FORM_FIELD.test(text) ? text.replace(FORM_SPACE, ' ') : text;
  return spaced
    .replace(PERCENT_ESCAPES, (escapes) => decodeURIComponent(escapes))
    .replace(BACKSLASH_ESCAPE, fromBackslash)
    .replace(CHARACTER_REFERENCE, fromReference);
}

/** Text as its reader would see it: without URL, JSON and HTML escapes or lookalike characters. */
export function plainText(text: string): string {
  let plain = text;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const { length } = plain;
    plain = unescapeOnce(plain);
    if (plain.length === length) break;
  }
  return plain.replace(LOOKALIKE, fromLookalike);
}
