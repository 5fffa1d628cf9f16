import { FEED_PATH, versionIn } from '@toolgate/contracts/api';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { FeedMessage, FeedRequest } from '@toolgate/contracts/gateway';
import { parseExact } from '@toolgate/contracts/json';
import { createParser } from 'eventsource-parser';
import {
  errorIn,
  NotSentError,
  objectIn,
  patienceFor,
  unanswered,
  type Reply,
  type Request,
  type Transport,
} from '../transport';
import { standardFetch, type Fetch, type FetchRequest, type FetchResponse } from './fetch';
import { toRequest } from './request';

export interface Login {
  url: string;
  /** An agent's key, a person's token or the operator's key. A signed-in page needs none. */
  token?: string;
  /** Sends requests in place of the standard `fetch`. */
  fetch?: Fetch;
}

const NEVER_CONNECTED = [
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'UND_ERR_CONNECT_TIMEOUT',
  'CONNECT_TIMEOUT',
];

function baseOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new ToolgateError('invalid_request', {
      why: 'Toolgate’s address must start with http:// or https://, and hold no password.',
      next_step: 'Give an address such as http://127.0.0.1:8080.',
    });
  }
  return parsed.origin + parsed.pathname.replace(/\/+$/, '');
}

export class HttpTransport implements Transport {
  readonly url: string;
  readonly #headers: Record<string, string>;
  readonly #fetch: Fetch;

  constructor({ url, token, fetch = standardFetch }: Login) {
    // `fetch` would quote a bad header in its error.
    if (token !== undefined && !/^[\x21-\x7e]+$/.test(token)) {
      throw new ToolgateError('unauthenticated', {
        why: 'The key or token is empty, or holds spaces or other characters that none has.',
        next_step: 'Copy it again.',
      });
    }
    this.url = baseOf(url);
    this.#fetch = fetch;
    this.#headers = token === undefined ? {} : { authorization: `Bearer ${token}` };
  }

  async send({ endpoint, input, headers, signal }: Request): Promise<Reply> {
    const { method, target, body } = toRequest(endpoint.route, input);
    const timeout = AbortSignal.timeout(patienceFor(endpoint));
    const response = await this.fetch(target, {
      method,
      body,
      headers: { ...headers, ...(body !== undefined && { 'content-type': 'application/json' }) },
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    if (!endpoint.isDownload || response.status !== 200) return this.read(response);
    const text = await response.text().catch(this.fail);
    return { status: 200, body: { text, next_cursor: null } };
  }

  async download({
    endpoint,
    input,
    signal,
  }: Omit<Request, 'headers'>): Promise<ReadableStream<string>> {
    const response = await this.fetch(toRequest(endpoint.route, input).target, {
      headers: {},
      signal,
    });
    if (response.ok && response.body) return response.body.pipeThrough(new TextDecoderStream());
    throw errorIn((await this.read(response)).body) ?? this.stranger(response);
  }

  async follow(
    { cursor, events }: FeedRequest,
    take: (message: FeedMessage) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const headers = { accept: 'text/event-stream', ...(cursor && { 'last-event-id': cursor }) };
    const query = events ? `?events=${events}` : '';
    const response = await this.fetch(FEED_PATH + query, { headers, signal });
    if (!response.body || !response.headers.get('content-type')?.startsWith(headers.accept)) {
      throw errorIn((await this.read(response)).body) ?? this.stranger(response);
    }
    const parser = createParser({ onEvent: ({ data }) => take(parseExact(data) as FeedMessage) });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; !(chunk = await reader.read()).done;) parser.feed(chunk.value);
  }

  async close(): Promise<void> {}

  private fetch(target: string, init: FetchRequest): Promise<FetchResponse> {
    const headers = { ...this.#headers, ...init.headers };
    return this.#fetch(this.url + target, { ...init, headers }).catch(this.fail);
  }

  private async read(response: FetchResponse): Promise<Reply> {
    const body = objectIn(await response.text().catch(this.fail));
    const entityTag = response.headers.get('etag');
    const version = entityTag === null ? undefined : versionIn(entityTag);
    if (body && (response.ok || errorIn(body))) return { status: response.status, body, version };
    throw this.stranger(response);
  }

  private readonly fail = (error: Error): never => {
    const { code = '', message } = (error.cause ?? error) as Error & { code?: string };
    if (!NEVER_CONNECTED.includes(code)) throw unanswered(`at ${this.url}`, message);
    throw new NotSentError(`Toolgate cannot be reached at ${this.url} (${code}).`);
  };

  private stranger({ status }: FetchResponse): ToolgateError {
    return new ToolgateError('unavailable', {
      why: `${this.url} answered with status ${status}, and not as Toolgate does.`,
      next_step: 'Check the address, and any proxy in front of Toolgate.',
    });
  }
}
