import { publicOnlyConnector } from '../guard/connector';
import { Client } from 'undici';
import { retryAfter } from './retry';
import type { SendOptions } from './failure';

export interface Reply {
  status: number;
  isSuccess: boolean;
  /** The start of the body, if the request failed. */
  text: string;
  notBefore?: number;
}

const MAX_TEXT_BYTES = 100;

async function startOf(body: AsyncIterable<Buffer>): Promise<string> {
  for await (const chunk of body) return chunk.toString('utf8', 0, MAX_TEXT_BYTES);
  return '';
}

/** Posts JSON. It follows no redirect, and reads no more of the answer than it needs. */
export async function post(
  url: string,
  request: { body: string; headers?: Record<string, string> },
  { isGuarded, signal }: SendOptions,
): Promise<Reply> {
  const { origin, pathname, search } = new URL(url);
  const client = new Client(origin, isGuarded ? { connect: publicOnlyConnector() } : {});
  try {
    const response = await client.request({
      method: 'POST',
      path: pathname + search,
      headers: { 'content-type': 'application/json', 'user-agent': 'Toolgate', ...request.headers },
      body: request.body,
      signal,
    });
    // Closing the client cuts off a body that was not read, which is no fault.
    response.body.on('error', () => undefined);
    const status = response.statusCode;
    const isSuccess = status < 300;
    return {
      status,
      isSuccess,
      text: isSuccess ? '' : await startOf(response.body),
      notBefore: retryAfter(response.headers['retry-after'], Date.now()),
    };
  } finally {
    await client.destroy();
  }
}
