/// <reference lib="es2024.string" />

// Most of a large call is one or two long strings, and writing a string as JSON costs more than
// twice what reading it does. So one that is only passed on keeps the text that it came as.

import { isJsonObject, LongString, parseExact, type JsonObject } from './json';
import { endOfString, isColonAt, newPrefix } from './stand-ins';

const LONG_FROM = 8 * 1024;

/** A text of many short strings gains nothing, so the search gives up after this many. */
const MAX_SHORT_STRINGS = 200;

/** Picks the object within a value that is only passed on. It sees stand-ins for long strings. */
export type PartOf = (value: unknown) => unknown;

/** A text with a stand-in for each long string that is not a key. */
interface Outline {
  text: string;
  strings: Map<unknown, string>;
}

function outlineOf(text: string): Outline | undefined {
  if (text.length < LONG_FROM) return undefined;
  const prefix = newPrefix();
  const outline: Outline = { text: '', strings: new Map() };
  let copiedTo = 0;
  let start = text.indexOf('"');
  for (let shortStrings = 0; start !== -1 && shortStrings < MAX_SHORT_STRINGS;) {
    const end = endOfString(text, start + 1);
    if (end - start < LONG_FROM || isColonAt(text, end)) {
      shortStrings += 1;
    } else {
      const standIn = prefix + start;
      outline.strings.set(standIn, text.slice(start, end));
      outline.text += `${text.slice(copiedTo, start)}"${standIn}"`;
      copiedTo = end;
    }
    start = text.indexOf('"', end);
  }
  outline.text += text.slice(copiedTo);
  return outline.strings.size > 0 ? outline : undefined;
}

/** Changes `value` in place. It does not recurse, so that it takes any depth that parsing does. */
function putBack(value: unknown, strings: Map<unknown, unknown>): unknown {
  const unseen = [value];
  while (unseen.length > 0) {
    const parent = unseen.pop();
    if (!Array.isArray(parent) && !isJsonObject(parent)) continue;
    for (const [key, member] of Object.entries(parent)) {
      if (strings.has(member)) (parent as JsonObject)[key] = strings.get(member);
      else unseen.push(member);
    }
  }
  return strings.get(value) ?? value;
}

/** Whether `JSON.stringify` spells it so. Secrets are looked for in that spelling alone. */
function isSpeltAsUsual(json: string): boolean {
  return !json.includes('\\u') && !json.includes('\\/') && json.isWellFormed();
}

/**
 * Like `parseExact`, but a long string within the object that `partOf` picks may be a `LongString`.
 * `stringifyExact` writes the very same text either way.
 */
export function parseToPassOn(text: string, partOf?: PartOf): unknown {
  const outline = partOf && outlineOf(text);
  if (outline === undefined) return parseExact(text);

  const plain = new Map<unknown, unknown>();
  const passedOn = new Map<unknown, unknown>();
  for (const [standIn, json] of outline.strings) {
    // Also where nobody needs the string, since this throws if it is malformed.
    const string: unknown = JSON.parse(json);
    plain.set(standIn, string);
    passedOn.set(standIn, isSpeltAsUsual(json) ? new LongString(json) : string);
  }
  const value = parseExact(outline.text);
  const part = partOf?.(value);
  if (isJsonObject(part)) putBack(part, passedOn);
  return putBack(value, plain);
}

/** The same for JSON that `stringifyExact` wrote, whose long strings need not be read at all. */
export function reparseToPassOn(text: string): unknown {
  const outline = outlineOf(text);
  if (outline === undefined) return parseExact(text);
  const passedOn = new Map<unknown, unknown>();
  for (const [standIn, json] of outline.strings) passedOn.set(standIn, new LongString(json));
  return putBack(parseExact(outline.text), passedOn);
}
