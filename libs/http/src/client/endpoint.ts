import type { Dispatcher } from 'undici';
import { publicOnlyConnector } from '../guard/connector';
import type { Resolver } from '../guard/lookup';
import { ConnectionPool } from './connection-pool';

const MAX_REDIRECTS = 3;

/** The other redirects change a POST into a GET, and may come after it has been acted on. */
const REPEAT_ELSEWHERE_STATUSES = new Set([307, 308]);

export interface HttpTarget {
  url: string;
  headers: Record<string, string>;
  /** Connects only if the host resolves to public addresses alone. */
  publicOnly?: boolean;
  resolve?: Resolver;
  /** Not even one within the origin is followed. */
  noRedirects?: boolean;
  /** Asked for as each request leaves, for credentials that may change. */
  lateHeaders?: () => Promise<Record<string, string>>;
  /** Told the headers of each request that the server answers with 401. */
  unauthorized?: (headers: Record<string, string>) => void;
}

export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface EndpointRequest {
  method: string;
  /** The server's own address, if absent. */
  path?: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  /** The message in the body. `left` is set just before its first byte is written. */
  message?: { left: boolean };
}

export interface BodyReader {
  feed(chunk: Buffer): void;
  /** `error` is set if the connection failed before the body's end. */
  end(error?: Error): void;
}

export interface ResponseReader {
  started(status: number, headers: ResponseHeaders): BodyReader;
  /** No response came. Unless `connected`, no byte of the request left. */
  failed(error: Error, connected: boolean): void;
}

/** A pool of connections to one origin. It sends nothing to another, and never retries. */
export class Endpoint {
  readonly url: URL;
  private readonly pool: ConnectionPool;
  private readonly headers: Record<string, string>;
  private path: string;

  constructor(private readonly target: HttpTarget) {
    this.url = parseAddress(target.url);
    this.path = pathOf(this.url);
    const declared = Object.entries(target.headers).map(([name, value]) => [
      name.toLowerCase(),
      value.trim(),
    ]);
    this.headers = { 'user-agent': 'toolgate', ...Object.fromEntries(declared) };
    const connect = target.publicOnly
      ? publicOnlyConnector({ resolve: target.resolve })
      : undefined;
    this.pool = new ConnectionPool(this.url.origin, connect);
  }

  /** Returns a function that hangs up, after which the reader hears nothing more. */
  exchange(request: EndpointRequest, reader: ResponseReader): () => void {
    const { method, body, message } = request;
    const headers = { ...this.headers, ...request.headers };
    let controller: Dispatcher.DispatchController | undefined;
    let over = false;

    const dispatch = (path: string, redirects: number): void => {
      let bodyReader: BodyReader | undefined;
      controller = undefined;
      const handler: Dispatcher.DispatchHandler = {
        // Runs on a connected socket, just before the first byte is written.
        onRequestStart: (started) => {
          // undici starts a request again after some socket faults, though it may have arrived.
          const isRepeat = controller !== undefined;
          controller = started;
          if (over || isRepeat) started.abort(new Error('Hung up.'));
          else if (message) message.left = true;
        },
        onResponseStart: (_, status, responseHeaders) => {
          if (status < 200) return;
          if (status === 401) this.target.unauthorized?.(headers);
          const next = this.redirectOf(method, path, status, responseHeaders);
          if (next === undefined || redirects === MAX_REDIRECTS) {
            bodyReader = reader.started(status, responseHeaders);
            return;
          }
          if (message) message.left = false;
          bodyReader = { feed: () => undefined, end: () => dispatch(next, redirects + 1) };
        },
        onResponseData: (_, chunk) => {
          if (!over) bodyReader?.feed(chunk);
        },
        onResponseEnd: () => {
          controller = undefined;
          if (!over) bodyReader?.end();
        },
        onResponseError: (_, error) => {
          if (over) return;
          if (bodyReader) bodyReader.end(error);
          else reader.failed(error, controller !== undefined);
        },
      };
      this.pool.dispatch({ method, path, headers, body }, handler);
    };

    const path = request.path ?? this.path;
    if (this.target.lateHeaders === undefined) dispatch(path, 0);
    else {
      this.target.lateHeaders().then(
        (late) => {
          Object.assign(headers, late);
          if (!over) dispatch(path, 0);
        },
        (error: Error) => over || reader.failed(error, false),
      );
    }
    return () => {
      over = true;
      controller?.abort(new Error('Hung up.'));
    };
  }

  /** The path of an address that the server gave, if that is on the same origin. */
  pathTo(address: string, from = this.path): string | undefined {
    const base = this.url.origin + from;
    const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
    return url?.origin === this.url.origin ? pathOf(url) : undefined;
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private redirectOf(
    method: string,
    from: string,
    status: number,
    { location }: ResponseHeaders,
  ): string | undefined {
    if (this.target.noRedirects) return undefined;
    const follows =
      method === 'GET' ? status >= 300 && status < 400 : REPEAT_ELSEWHERE_STATUSES.has(status);
    const path = follows && typeof location === 'string' ? this.pathTo(location, from) : undefined;
    // Many servers add a final slash in this way, which would double every request.
    if (from === this.path && path === `${from}/`) this.path = path;
    return path;
  }
}

function pathOf(url: URL): string {
  return url.pathname + url.search;
}

function parseAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error('The address is not a URL that starts with http:// or https://.');
  }
  if (url.username !== '' || url.password !== '') {
    throw new Error('The address holds a user name or password. Use an Authorization header.');
  }
  return url;
}
