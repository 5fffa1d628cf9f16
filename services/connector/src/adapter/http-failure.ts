import { STATUS_CODES } from 'node:http';
import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { asJsonObject, isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { parseRetryAfterMs, type ResponseHeaders } from '@toolgate/http';
import { lost, notSent, showsToolStarted, type Failure } from './failure';

/** Statuses that turn a request away at the door. 408, 409, 424 and the like may come later. */
const NOT_RUN_STATUSES = new Set([
  307, 308, 400, 401, 402, 403, 404, 405, 406, 407, 410, 411, 413, 414, 415, 421, 422, 426, 428,
  429, 431,
]);

const UNSUPPORTED_VERSION_CODE = -32022;
const MAX_RETRY_AFTER_MS = 60 * 60 * 1000;

const CHECK_CREDENTIALS = 'Check the credentials of this connection.';
const STATUS_ADVICE: Record<number, string> = { 401: CHECK_CREDENTIALS, 403: CHECK_CREDENTIALS };
const REDIRECT_ADVICE = 'Toolgate does not follow this redirect. Use the final address.';

const CONNECTION_FAULTS: Record<string, string> = {
  ECONNREFUSED: 'connection refused. Check that the server is running',
  ENOTFOUND: 'no such host. Check the address',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'no route to the host',
  ENETUNREACH: 'no route to its network',
  ETIMEDOUT: 'it did not accept the connection in time',
  UND_ERR_CONNECT_TIMEOUT: 'it did not accept the connection in time',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak HTTPS on this port',
};

export function failureOfStatus(
  httpStatus: number,
  headers: ResponseHeaders,
  body: string,
  now = Date.now(),
): Failure {
  const error = objectIn(body).error;
  const words = isJsonObject(error) && typeof error.message === 'string' ? error.message : body;
  const isProse = /^\s*[^<\s]/.test(words);
  const detail = [
    `The server answered HTTP ${httpStatus} (${STATUS_CODES[httpStatus] ?? 'unknown'}).`,
    httpStatus < 400 ? REDIRECT_ADVICE : (scopeAdvice(headers) ?? STATUS_ADVICE[httpStatus]),
    httpStatus >= 400 && isProse && `It said: ${words}`,
  ]
    .filter(Boolean)
    .join(' ');

  const retryAfterMs = parseRetryAfterMs(headers['retry-after'], now, MAX_RETRY_AFTER_MS);
  const refusal = {
    detail,
    httpStatus,
    ...(retryAfterMs !== undefined && { retryAfterMs }),
    ...(isJsonObject(error) && error.code === UNSUPPORTED_VERSION_CODE && { versionError: error }),
  };
  return NOT_RUN_STATUSES.has(httpStatus) && !showsToolStarted(error)
    ? { kind: 'rejected', ...refusal }
    : { kind: 'lost', cause: 'broken', ...refusal };
}

export function failureOfConnection(url: URL, error: Error, connected: boolean): Failure {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return connected
    ? lost(`The connection to ${url.host} broke before the answer came: ${message}.`)
    : notSent(
        `Could not connect to ${url.host}: ${CONNECTION_FAULTS[code] ?? message.replace(/\.$/, '')}.`,
      );
}

/** Toolgate never widens a sign-in by itself, so it says what an owner would have to grant. */
function scopeAdvice({ 'www-authenticate': challenge = '' }: ResponseHeaders): string | undefined {
  const headers = { 'www-authenticate': String(challenge) };
  const { error, scope } = extractWWWAuthenticateParams(new Response(null, { headers }));
  if (error !== 'insufficient_scope' || scope === undefined) return undefined;
  return `It asks for the scope "${scope}". An owner can add that to oauth.scopes and sign in again.`;
}

/** The JSON object in a reply's text, or an empty one if it holds none. */
export function objectIn(text: string): JsonObject {
  try {
    return asJsonObject(JSON.parse(text));
  } catch {
    return {};
  }
}
