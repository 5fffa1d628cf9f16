import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { problemOf } from '@toolgate/bus';
import { ERRORS, type Problem } from '@toolgate/contracts/errors';
import { toUtf8 } from '@toolgate/text';
import type { Logger } from 'pino';

/** Node would count the bytes of a long text again, and copy it behind the headers. */
const ENCODE_FROM = 32 * 1024;

function bodyOf(parts: string[]): string | Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return length > ENCODE_FROM ? toUtf8(parts) : parts.join('');
}

/** The JSON may come in parts, which spares joining a long one. */
export function sendJson(
  response: ServerResponse,
  status: number,
  json: string | string[] | Buffer,
  error?: Problem,
): void {
  const body = Buffer.isBuffer(json) ? json : bodyOf(typeof json === 'string' ? [json] : json);
  const headers: OutgoingHttpHeaders = {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
  };
  if (status === 401) {
    headers['www-authenticate'] =
      (response.getHeader('www-authenticate') as string | undefined) ?? 'Bearer realm="toolgate"';
  }
  if (status === 429 || status === 503) {
    headers['retry-after'] = String(error?.retry_after_seconds ?? 1);
  }
  response.writeHead(status, headers).end(body);
}

export function sendFailure(response: ServerResponse, err: unknown, log: Logger): void {
  const error = problemOf(err);
  if (error.code === 'internal') log.error({ err }, 'A request failed');
  if (response.headersSent) response.destroy();
  else sendJson(response, ERRORS[error.code].status, JSON.stringify({ error }), error);
}
