import type { ClientRequest, IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { Fetch, FetchResponse } from '@toolgate/client';
import { MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';

// As long as `fetch` waits.
const CONNECT_TIMEOUT_MS = 10 * SECOND_MS;
const SILENCE_TIMEOUT_MS = 5 * MINUTE_MS;

/** As `fetch` sends them. Some firewalls turn away a request that names no user agent. */
const USUAL_HEADERS = { accept: '*/*', 'user-agent': 'node' };

function toResponse(message: IncomingMessage): FetchResponse {
  const status = message.statusCode ?? 0;
  let body: FetchResponse['body'] | undefined;
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => message.headers[name]?.toString() ?? null },
    async text() {
      let text = '';
      for await (const chunk of message.setEncoding('utf8')) text += chunk;
      return text;
    },
    get body() {
      return (body ??= Readable.toWeb(message) as FetchResponse['body']);
    },
  };
}

function giveUpWhenSilent(request: ClientRequest): void {
  // This takes the place of the request's first time-out once it is connected.
  request.setTimeout(SILENCE_TIMEOUT_MS).on('timeout', () => {
    const code = request.socket?.connecting ? 'CONNECT_TIMEOUT' : undefined;
    request.destroy(Object.assign(new Error('it timed out'), { code }));
  });
}

/** Node's `fetch` takes longer to load than the whole of a command takes without it. */
export const plainFetch: Fetch = async (url, { method, headers: given, body, signal }) => {
  const headers = { ...USUAL_HEADERS, ...given };
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  return new Promise((resolve, reject) => {
    const sending = request(url, { method, headers, signal, timeout: CONNECT_TIMEOUT_MS });
    giveUpWhenSilent(sending);
    sending.on('response', (message) => resolve(toResponse(message))).on('error', reject);
    sending.end(body);
  });
};
