import { parseExact, stringifyExact } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { Endpoint, type BodyReader, type Resolver, type ResponseHeaders } from '@toolgate/http';
import { CallFailure, rejected } from './answers';
import type { Credentials, HttpOptions } from './credentials';
import { messageOf, notSent, tooLarge, type Failure } from './failure';
import { failureOfConnection, failureOfStatus } from './http-failure';
import {
  HELD_UP_CHECK_MS,
  isStoppedUnsent,
  MAX_RESULT_BYTES,
  STOPPED,
  type CallScope,
} from './upstream';

const DEFAULT_TIMEOUT_MS = 15 * SECOND_MS;
const MAX_OTHER_ORIGINS = 3;
const MAX_QUOTED_CHARACTERS = 600;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface HttpRequest {
  method?: string;
  /** From the origin's root, with any query, or a whole address on that origin. By default, `url`. */
  path?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** In place of `body`. */
  json?: unknown;
  maxBytes?: number;
}

export interface HttpReply {
  status: number;
  headers: ResponseHeaders;
  body: Buffer;
  /** Without the connection's secrets, as is `json`. */
  text(): string;
  /** Long numbers stay exact. Throws a `CallFailure` if the body is not JSON. */
  json<Value = unknown>(): Value;
}

export interface Guard {
  publicOnly: boolean;
  resolve?: Resolver;
}

type RawReply = Pick<HttpReply, 'status' | 'headers' | 'body'>;

/** `words` stands in for the body, where an adapter can pick the vendor's message out of it. */
export function failureOfReply(reply: HttpReply, words = reply.text()): CallFailure {
  const { status, headers } = reply;
  const failure = failureOfStatus(status, headers, words.slice(0, MAX_QUOTED_CHARACTERS));
  // A 409 or the like is a healthy server's own answer, though it may have begun the work.
  const isOwnAnswer = failure.kind === 'lost' && status >= 400 && status < 500 && status !== 408;
  if (!isOwnAnswer) return new CallFailure(failure);
  return new CallFailure({ kind: 'errored', detail: failure.detail, httpStatus: status });
}

/** Requests to one origin over kept connections. It never sends one twice. */
export class HttpClient {
  private readonly endpoint: Endpoint;

  constructor(
    private readonly options: HttpOptions,
    private readonly guard: Guard,
    private readonly credentials?: Credentials,
  ) {
    const { publicOnly, resolve } = guard;
    const { url, noRedirects } = options;
    this.endpoint = new Endpoint({ url, headers: {}, publicOnly, resolve, noRedirects });
  }

  /** Answers with a 2xx reply. Anything else is thrown as a `CallFailure`. */
  async request(request: HttpRequest = {}, scope: CallScope = {}): Promise<HttpReply> {
    const reply = await this.send(request, scope);
    if (reply.status >= 300) throw failureOfReply(reply);
    return reply;
  }

  /** Answers with a reply of any status, and throws a `CallFailure` only if none came. */
  async send(request: HttpRequest = {}, scope: CallScope = {}): Promise<HttpReply> {
    const { method = 'GET', json } = request;
    const deadline = scope.deadline ?? Date.now() + DEFAULT_TIMEOUT_MS;
    const path = this.endpoint.pathTo(request.path ?? this.options.url);
    if (path === undefined) throw rejected(`Requests go to ${this.endpoint.url.host} only.`);

    const headers = {
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...inLowerCase(request.headers),
      ...(await this.ownHeaders(scope.account)),
    };
    const mayLeave = isUnderWay(method, scope) ? undefined : scope.mayLeave;
    if ((await mayLeave?.()) === false) throw new CallFailure(STOPPED);
    scope.hasLeft = true;
    const body = json === undefined ? request.body : stringifyExact(json);
    let reply = await exchange(
      this.endpoint,
      { ...request, path, headers, body },
      { deadline, mayLeave },
    );
    if (reply.status === 401) this.credentials?.refused(scope.account, headers);
    if (method === 'GET') reply = await this.followElsewhere(reply, request, deadline);
    else if (method !== 'HEAD' && reply.status < 300) scope.hasChanged = true;
    return this.readable(reply, scope.account);
  }

  close(): Promise<void> {
    return this.endpoint.close();
  }

  private async ownHeaders(account: string | undefined): Promise<Record<string, string>> {
    try {
      return (await this.credentials?.headersFor(this.options, account)) ?? {};
    } catch (error) {
      throw new CallFailure(notSent(messageOf(error)));
    }
  }

  /** Another origin gets no header at all, so it gets no credential. */
  private async followElsewhere(
    first: RawReply,
    { maxBytes }: HttpRequest,
    deadline: number,
  ): Promise<RawReply> {
    if (this.options.noRedirects) return first;
    let reply = first;
    let from = this.endpoint.url;
    for (let hop = 0; hop < MAX_OTHER_ORIGINS && REDIRECTS.has(reply.status); hop += 1) {
      const next = URL.parse(String(reply.headers.location), from.href);
      if (!next || next.origin === from.origin) break;
      // The file may name a private host, but a redirect from that host must still be public.
      const publicOnly = this.guard.publicOnly || next.hostname !== this.endpoint.url.hostname;
      const elsewhere = new Endpoint({ ...this.guard, url: next.href, headers: {}, publicOnly });
      reply = await exchange(elsewhere, { maxBytes }, { deadline }).finally(() =>
        elsewhere.close(),
      );
      from = next;
    }
    return reply;
  }

  private readable(reply: RawReply, account: string | undefined): HttpReply {
    const remover = this.credentials?.removerFor(account);
    const decoded = (): string => new TextDecoder().decode(reply.body);
    return {
      ...reply,
      text: () => remover?.fromText(decoded()) ?? decoded(),
      json: <Value>() => {
        try {
          return parseExact(remover?.fromJson(decoded()) ?? decoded()) as Value;
        } catch {
          throw new CallFailure({ kind: 'errored', detail: 'The server’s answer is not JSON.' });
        }
      },
    };
  }
}

/** An adapter may wait for a token or a turn, or read before it writes. A begun change is finished. */
function isUnderWay(method: string, scope: CallScope): boolean | undefined {
  return method === 'GET' ? scope.hasLeft : scope.hasChanged;
}

function inLowerCase(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
}

/** Reads a body to its end, or calls `overflow` as soon as it passes `maxBytes`. */
export function wholeBody(
  maxBytes: number,
  done: (body: Buffer, error?: Error) => void,
  overflow: () => void,
): BodyReader {
  const chunks: Buffer[] = [];
  let bytes = 0;
  return {
    feed(chunk) {
      bytes += chunk.length;
      if (bytes > maxBytes) overflow();
      else chunks.push(chunk);
    },
    end: (error) => done(Buffer.concat(error ? [] : chunks), error),
  };
}

function exchange(
  endpoint: Endpoint,
  request: HttpRequest,
  { deadline, mayLeave }: { deadline: number } & Pick<CallScope, 'mayLeave'>,
): Promise<RawReply> {
  const { method = 'GET', path, headers = {}, body, maxBytes = MAX_RESULT_BYTES } = request;
  const { url } = endpoint;
  const timeLeftMs = deadline - Date.now();
  if (timeLeftMs <= 0) return Promise.reject(new CallFailure(notSent('No time was left.')));

  let heldUpCheck: NodeJS.Timeout | undefined;
  return new Promise<RawReply>((resolve, reject) => {
    const message = { left: false };
    let hangUp: (() => void) | undefined = undefined;
    const fail = (failure: Failure): void => {
      clearTimeout(timer);
      hangUp?.();
      reject(new CallFailure(failure));
    };
    const timer = setTimeout(() => {
      const detail = `${url.host} did not answer in time.`;
      fail(message.left ? { kind: 'lost', cause: 'timeout', detail } : notSent(detail));
    }, timeLeftMs);

    hangUp = endpoint.exchange(
      { method, path, headers, body, message },
      {
        started(status, replyHeaders) {
          const done = (replyBody: Buffer, error?: Error): void => {
            if (error) return fail(failureOfConnection(url, error, true));
            clearTimeout(timer);
            resolve({ status, headers: replyHeaders, body: replyBody });
          };
          return wholeBody(maxBytes, done, () => fail(tooLarge(maxBytes)));
        },
        failed: (error, connected) => fail(failureOfConnection(url, error, connected)),
      },
    );
    if (message.left) return;
    heldUpCheck = setInterval(async () => {
      if (await isStoppedUnsent(message, mayLeave)) fail(STOPPED);
    }, HELD_UP_CHECK_MS);
  }).finally(() => clearInterval(heldUpCheck));
}
