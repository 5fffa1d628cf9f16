/// <reference lib="es2024.string" />

// Most of a large call is one or two long strings, and writing a string as JSON costs more than
// twice what reading it does. So one that is only passed on keeps the text that it came as.

import { isJsonObject, LongString, parseExact, type JsonObject } from './json';
import { endOfString, isColonAt, newPrefix } from './stand-ins';

const LONG_FROM = 8 * 1024;

/** One serves for good, since no stand-in outlasts the parsing. */
const PREFIX = newPrefix();

/** A text of many short strings gains nothing, so the search gives up after this many. */
const MAX_SHORT_STRINGS = 200;

/** Picks the object within a value that is only passed on. It sees stand-ins for long strings. */
export type PartOf = (value: unknown) => unknown;

/** A run of a string as `JSON.stringify` spells it. The bound keeps the pattern's stack small. */
// eslint-disable-next-line no-control-regex -- JSON allows none of them in a string.
const USUAL_RUN = /[^"\\\0-\x1f]*(?:\\["\\bfnrt][^"\\\0-\x1f]*){0,1000}/y;

/** Finds the end of the string at `start`, and tells whether its text may be passed on. */
type Scan = (text: string, start: number) => { end: number; mayPassOn: boolean };

/** A text with a stand-in for each long string that is not a key. */
interface Outline {
  text: string;
  strings: Map<unknown, LongString | string>;
}

function endOfUsualSpelling(text: string, start: number): number {
  USUAL_RUN.lastIndex = start;
  for (let end = start; ; end = USUAL_RUN.lastIndex) {
    USUAL_RUN.test(text);
    if (USUAL_RUN.lastIndex === end) return end;
  }
}

const scanOwnText: Scan = (text, start) => ({ end: endOfString(text, start + 1), mayPassOn: true });

/** Passes on only the usual spelling, since secrets are looked for in that alone. */
const scanOutsideText: Scan = (text, start) => {
  const usualTo = endOfUsualSpelling(text, start + 1);
  if (text[usualTo] !== '"') return { end: endOfString(text, usualTo), mayPassOn: false };
  return { end: usualTo + 1, mayPassOn: text.slice(start, usualTo).isWellFormed() };
};

/** Throws if a long string is malformed. */
function outlineOf(text: string, scan: Scan): Outline | undefined {
  if (text.length < LONG_FROM) return undefined;
  const outline: Outline = { text: '', strings: new Map() };
  let copiedTo = 0;
  let start = text.indexOf('"');
  for (let shortStrings = 0; start !== -1 && shortStrings < MAX_SHORT_STRINGS;) {
    const { end, mayPassOn } = scan(text, start);
    if (end - start < LONG_FROM || isColonAt(text, end)) {
      shortStrings += 1;
    } else {
      const standIn = PREFIX + start;
      const json = text.slice(start, end);
      outline.strings.set(standIn, mayPassOn ? new LongString(json) : JSON.parse(json));
      outline.text += `${text.slice(copiedTo, start)}"${standIn}"`;
      copiedTo = end;
    }
    start = text.indexOf('"', end);
  }
  outline.text += text.slice(copiedTo);
  return outline.strings.size > 0 ? outline : undefined;
}

/** Changes `value` in place. It does not recurse, so that it takes any depth that parsing does. */
function putBack(value: unknown, { strings }: Outline, form: 'passed_on' | 'read'): unknown {
  function stringBehind(standIn: unknown): unknown {
    const string = strings.get(standIn);
    return form === 'read' && string instanceof LongString ? JSON.parse(string.json) : string;
  }

  const unseen = [value];
  while (unseen.length > 0) {
    const parent = unseen.pop();
    if (!Array.isArray(parent) && !isJsonObject(parent)) continue;
    for (const [key, member] of Object.entries(parent)) {
      if (strings.has(member)) (parent as JsonObject)[key] = stringBehind(member);
      else unseen.push(member);
    }
  }
  return stringBehind(value) ?? value;
}

/**
 * Like `parseExact`, but a long string within the object that `partOf` picks may be a `LongString`.
 * `stringifyExact` writes the very same text either way.
 */
export function parseToPassOn(text: string, partOf?: PartOf): unknown {
  const outline = partOf && outlineOf(text, scanOutsideText);
  if (outline === undefined) return parseExact(text);
  const value = parseExact(outline.text);
  const part = partOf?.(value);
  if (isJsonObject(part)) putBack(part, outline, 'passed_on');
  return putBack(value, outline, 'read');
}

/** The same for JSON that `stringifyExact` wrote, whose long strings need not be read at all. */
export function reparseToPassOn(text: string): unknown {
  const outline = outlineOf(text, scanOwnText);
  if (outline === undefined) return parseExact(text);
  return putBack(parseExact(outline.text), outline, 'passed_on');
}
