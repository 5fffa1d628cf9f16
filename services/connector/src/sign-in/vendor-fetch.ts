import { ToolgateError } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import { HttpClient, type Guard, type HttpReply, type HttpRequest } from '../adapter';

const MAX_REPLY_BYTES = 1024 * 1024;

export function signInFailed(why: string): ToolgateError {
  return new ToolgateError('upstream_rejected', {
    why,
    next_step: 'Sign in again. If it lasts, ask an owner to check the connection’s `oauth` set-up.',
  });
}

/** One request to an OAuth server. The vendor chooses these addresses, so each passes the guard. */
export async function askVendor(
  url: string,
  request: HttpRequest,
  guard: Guard,
): Promise<HttpReply> {
  const client = new HttpClient({ url }, guard);
  const headers = { accept: 'application/json', ...request.headers };
  try {
    return await client.send({ ...request, headers, maxBytes: MAX_REPLY_BYTES });
  } finally {
    await client.close();
  }
}

const MAX_QUOTED = 300;

/** An OAuth error, quoted so that it cannot pass for Toolgate's own words. */
export function quoteError(
  { error, error_description: text }: JsonObject,
  status?: number,
): string {
  const words = [error, text].filter((part) => typeof part === 'string').join(': ');
  return words === '' ? `HTTP ${status}` : JSON.stringify(words.slice(0, MAX_QUOTED));
}
