import {
  isJsonObject,
  parseToPassOn,
  type JsonObject,
  type PartOf,
} from '@toolgate/contracts/json';
import type { Edges } from './line-reader';

const MESSAGE_START = /(?!^)\{\s*"(?:jsonrpc|result|error|method|id)"\s*:/;

const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const ID = String.raw`"id"\s*:\s*"?(\d+)"?`;
const NEXT = String.raw`\s*,\s*`;
const REPLY_START = String.raw`^[^{]*\{\s*(?:${VERSION}${NEXT})?`;
const OUTCOME = '"(?:result|error)"';
const ID_FIRST = new RegExp(`${REPLY_START}${ID}${NEXT}(?:${VERSION}${NEXT})?${OUTCOME}`);
const OUTCOME_FIRST = new RegExp(`${REPLY_START}${OUTCOME}`);
const ID_LAST = new RegExp(String.raw`${NEXT}${ID}(?:${NEXT}${VERSION})?\s*\}\s*$`);

/**
 * The messages in a text, which are several if it is a batch and none if it is junk.
 * Throws a `RangeError` if it is nested too deeply. `passedOn` is as for `parseToPassOn`.
 */
export function readMessages(text: string, passedOn?: PartOf): JsonObject[] {
  const value = parseOrSkip(text, passedOn) ?? parseAfterJunk(text);
  return (Array.isArray(value) ? value : [value]).filter(isMessage);
}

/** Which request a reply belongs to, when the reply as a whole cannot be read. */
export function replyIdAt({ head, tail }: Edges): number | undefined {
  const match = OUTCOME_FIRST.test(head) ? ID_LAST.exec(tail) : ID_FIRST.exec(head);
  return match ? Number(match[1]) : undefined;
}

function parseOrSkip(text: string, passedOn?: PartOf): unknown {
  try {
    return parseToPassOn(text, passedOn);
  } catch (error) {
    if ((error as Error).name === 'RangeError') throw error;
    return undefined;
  }
}

/** A stray `print` without a line end puts its text in front of the next message. */
function parseAfterJunk(text: string): unknown {
  const start = text.search(MESSAGE_START);
  return start === -1 ? undefined : parseOrSkip(text.slice(start));
}

function isMessage(value: unknown): value is JsonObject {
  if (!isJsonObject(value)) return false;
  if (typeof value.method === 'string') return value.jsonrpc === '2.0';
  return 'id' in value && ('result' in value || 'error' in value);
}
