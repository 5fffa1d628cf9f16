import type { Call } from '@toolgate/contracts/calls';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { parseJsonText } from '@toolgate/text';

function jsonIn(text: string): unknown {
  try {
    return parseJsonText(text);
  } catch {
    return undefined;
  }
}

/** What later steps see of a call as `steps.<id>`. */
export function outcomeOf({ status, result }: Pick<Call, 'status' | 'result'>): JsonObject {
  if (result === undefined) return { status };
  const blocks: unknown[] = Array.isArray(result.content) ? result.content : [];
  const text = blocks
    .flatMap((block) => (isJsonObject(block) && block.type === 'text' ? [block.text] : []))
    .join('\n');
  return { status, text, data: result.structuredContent ?? jsonIn(text) };
}
