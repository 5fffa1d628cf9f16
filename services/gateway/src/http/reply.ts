import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { problemOf } from '@toolgate/bus';
import { ERRORS, type Problem } from '@toolgate/contracts/errors';
import type { Logger } from 'pino';

export function sendJson(
  response: ServerResponse,
  status: number,
  json: string | Buffer,
  error?: Problem,
): void {
  const headers: OutgoingHttpHeaders = {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(json),
    'cache-control': 'no-store',
  };
  if (status === 401) {
    headers['www-authenticate'] =
      (response.getHeader('www-authenticate') as string | undefined) ?? 'Bearer realm="toolgate"';
  }
  if (status === 429 || status === 503) {
    headers['retry-after'] = String(error?.retry_after_seconds ?? 1);
  }
  response.writeHead(status, headers).end(json);
}

export function sendFailure(response: ServerResponse, err: unknown, log: Logger): void {
  const error = problemOf(err);
  if (error.code === 'internal') log.error({ err }, 'A request failed');
  if (response.headersSent) response.destroy();
  else sendJson(response, ERRORS[error.code].status, JSON.stringify({ error }), error);
}
