// `JSON.parse` gets two things wrong, so they pass through it as stand-ins and are put back after.
//
// It rounds a number that a double cannot hold. And in Node 24 and 26, V8 first looks for a key
// among those that have followed the same earlier keys in any object. It looks by the key's spelling,
// cut to the key's length, so `"\n"` finds a key that is one backslash. A key without an escape is
// its own spelling and is always read right, and a misread key always holds a backslash.

import { isSafeNumber } from 'lossless-json';

/** More digits, or a larger exponent, than a double may hold. */
const LONG_NUMBER = String.raw`\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})`;
const LONG_MEMBER = new RegExp(`[:,[]${LONG_NUMBER}`);
const LONG_ALONE = new RegExp(`^${LONG_NUMBER}`);

const COLON = /\s*:/y;
const QUOTE_OR_NUMBER =
  /"|(?:^|[:,[])\s*(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?=\s*(?:[,\]}]|$))/g;

/** Text that no sender can guess. `crypto.randomUUID` is missing from pages served without TLS. */
export function newPrefix(): string {
  return `#${crypto.getRandomValues(new Uint32Array(4)).join('-')}#`;
}

export function mayLoseDigits(text: string): boolean {
  return LONG_MEMBER.test(text) || LONG_ALONE.test(text);
}

/** Looking at the keys costs far less than looking at every escape in the text. */
export function mayHaveMisreadKey(text: string, parsed: unknown): boolean {
  if (!text.includes('\\')) return false;
  const unseen = [parsed];
  while (unseen.length > 0) {
    const value = unseen.pop();
    if (Array.isArray(value)) {
      for (const item of value) if (typeof item === 'object') unseen.push(item);
    } else if (typeof value === 'object') {
      for (const key in value) {
        if (key.includes('\\')) return true;
        const member = value[key as keyof object];
        if (typeof member === 'object') unseen.push(member);
      }
    }
  }
  return false;
}

export function endOfString(text: string, start: number): number {
  for (let quote = start - 1; (quote = text.indexOf('"', quote + 1)) !== -1;) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes += 1;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

export function isColonAt(text: string, index: number): boolean {
  COLON.lastIndex = index;
  return COLON.test(text);
}

/** Strings that start with a prefix, each for a long number or a key. */
class StandIns {
  private readonly prefix = newPrefix();
  private readonly keys: string[] = [];
  private readonly indexOfKey = new Map<string, number>();

  constructor(private readonly readNumber: (digits: string) => unknown) {}

  putInto(text: string): string {
    const tokens = new RegExp(QUOTE_OR_NUMBER);
    let rewritten = '';
    let copiedTo = 0;
    const replace = (start: number, end: number, standIn: string): void => {
      rewritten += `${text.slice(copiedTo, start)}"${standIn}"`;
      copiedTo = end;
    };
    for (let match; (match = tokens.exec(text));) {
      const digits = match[1];
      if (digits === undefined) tokens.lastIndex = endOfString(text, tokens.lastIndex);
      const end = tokens.lastIndex;
      if (digits !== undefined) {
        if (!isSafeNumber(digits)) replace(end - digits.length, end, this.prefix + digits);
      } else if (isColonAt(text, end)) {
        const written = text.slice(match.index, end);
        if (written.includes('\\')) replace(match.index, end, this.forKey(JSON.parse(written)));
      }
    }
    return rewritten + text.slice(copiedTo);
  }

  putBack(value: unknown): unknown {
    if (typeof value === 'string') {
      return value.startsWith(this.prefix)
        ? this.readNumber(value.slice(this.prefix.length))
        : value;
    }
    if (this.keys.length === 0 || typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [this.keyBehind(key), member]),
    );
  }

  /** Every spelling of a key becomes the same one, so that the last of them still wins. */
  private forKey(key: string): string {
    if (!JSON.stringify(key).includes('\\')) return key;
    const index = this.indexOfKey.get(key) ?? this.keys.push(key) - 1;
    this.indexOfKey.set(key, index);
    return this.prefix + index;
  }

  private keyBehind(key: string): string | undefined {
    return key.startsWith(this.prefix) ? this.keys[Number(key.slice(this.prefix.length))] : key;
  }
}

export function parseWithStandIns(text: string, readNumber: (digits: string) => unknown): unknown {
  const standIns = new StandIns(readNumber);
  const rewritten = standIns.putInto(text);
  if (rewritten === text) return JSON.parse(text);
  return JSON.parse(rewritten, (_, value: unknown) => standIns.putBack(value));
}
