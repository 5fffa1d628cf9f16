import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { isJsonObject, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { failureOfReply, type HttpReply, type UpstreamAnswer } from '../../adapter';
import { isJsonType, isTextType } from './plan';

/** An agent needs these to find the next page, or what it has just made. */
const TELLING_HEADERS = ['link', 'location'];

interface Content {
  block: JsonObject;
  structured?: JsonObject;
}

const textBlock = (text: string): JsonObject => ({ type: 'text', text });

function asJson(reply: HttpReply): Content | undefined {
  try {
    const value = reply.json();
    const structured = isJsonObject(value) ? value : undefined;
    return { block: textBlock(stringifyExact(value)), structured };
  } catch {
    return undefined;
  }
}

function asText(reply: HttpReply, contentType: string): string {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1]).decode(reply.body);
  } catch {
    return reply.text();
  }
}

function asBytes(reply: HttpReply, mimeType: string, uri: string): JsonObject {
  // In base64, an echoed credential would get past the scrubbing of results.
  if (reply.text() !== new TextDecoder().decode(reply.body)) {
    return textBlock(`The reply (${mimeType}) is withheld, since it holds a credential.`);
  }
  const data = reply.body.toString('base64');
  const [type] = mimeType.split('/');
  if (type === 'image' || type === 'audio') return { type, data, mimeType };
  return { type: 'resource', resource: { uri, mimeType, blob: data } };
}

function contentOf(reply: HttpReply, uri: string): Content {
  const contentType = String(reply.headers['content-type'] ?? '');
  const mimeType = contentType.replace(/;.*/s, '').trim().toLowerCase();
  const json = isJsonType(mimeType) ? asJson(reply) : undefined;
  if (json) return json;
  const isText = mimeType ? isTextType(mimeType) || isJsonType(mimeType) : isUtf8(reply.body);
  if (isText) return { block: textBlock(asText(reply, contentType)) };
  return { block: asBytes(reply, mimeType || 'application/octet-stream', uri) };
}

/** These end the call as a failure. Any other status is the API's answer, and the result. */
function isFailure({ status, headers }: HttpReply): boolean {
  if (status === 429) return headers['retry-after'] !== undefined;
  return status >= 500 || status === 307 || status === 308;
}

/** `uri` names the reply if it is a file. */
export function toAnswer(reply: HttpReply, uri: string): UpstreamAnswer {
  if (isFailure(reply)) throw failureOfReply(reply);
  const { status, headers } = reply;
  // A 302 or 303 is how many servers say that a change is done.
  const isError = status >= 400 || status === 301;
  const content = reply.body.length > 0 ? contentOf(reply, uri) : undefined;
  const notes = [
    (status >= 300 || !content) && `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim(),
    ...TELLING_HEADERS.map((name) => headers[name] && `${name}: ${String(headers[name])}`),
  ].filter(Boolean);
  const note = notes.length > 0 ? textBlock(notes.join('\n')) : undefined;
  const resultJson = stringifyExact({
    content: [content?.block, note].filter(Boolean),
    structuredContent: isError ? undefined : content?.structured,
    isError,
  });
  return { kind: 'result', resultJson, isError };
}
