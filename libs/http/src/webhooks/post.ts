import { Endpoint } from '../client/endpoint';
import type { SendOptions } from './failure';
import { retryAfter } from './retry';

interface Reply {
  status: number;
  isSuccess: boolean;
  /** The start of the body, if the request failed. */
  text: string;
  notBefore?: number;
}

const MAX_TEXT_BYTES = 100;

/** Posts JSON. It follows no redirect, and reads no more of the answer than it needs. */
export async function post(
  url: string,
  { body, headers = {} }: { body: string; headers?: Record<string, string> },
  { isGuarded, signal }: SendOptions,
): Promise<Reply> {
  signal.throwIfAborted();
  const { origin, pathname, search } = new URL(url);
  const endpoint = new Endpoint({
    url: origin + pathname + search,
    headers: { 'content-type': 'application/json', 'user-agent': 'Toolgate' },
    publicOnly: isGuarded,
    noRedirects: true,
  });
  // Closing fails the request that is under way.
  const close = (): Promise<void> => endpoint.close();
  signal.addEventListener('abort', close);

  return new Promise<Reply>((resolve, reject) => {
    endpoint.exchange(
      { method: 'POST', headers, body },
      {
        started(status, replyHeaders) {
          const notBefore = retryAfter(replyHeaders['retry-after'], Date.now());
          const reply = { status, isSuccess: status < 300, text: '', notBefore };
          if (reply.isSuccess) resolve(reply);
          return {
            feed: (chunk) => resolve({ ...reply, text: chunk.toString('utf8', 0, MAX_TEXT_BYTES) }),
            end: (error) => (error ? reject(error) : resolve(reply)),
          };
        },
        failed: reject,
      },
    );
  }).finally(() => {
    signal.removeEventListener('abort', close);
    return close();
  });
}
