import type { JsonObject } from '@toolgate/contracts/json';

export interface Page {
  url: string;
  status: number;
  headers: Headers;
  text: string;
  json: JsonObject;
}

/** Keeps cookies by name and path, across ports as browsers do, and follows redirects. */
export class Browser {
  readonly cookies = new Map<string, { name: string; value: string; path: string }>();

  /** A redirect to an address that starts with `stopAt` is not followed. */
  constructor(private readonly stopAt = 'nowhere:') {}

  get cookieHeader() {
    return this.cookiesFor('/');
  }

  async open(url: string | URL, init: RequestInit = {}): Promise<Page> {
    const cookie = this.cookiesFor(new URL(url).pathname);
    const headers = { cookie, accept: 'text/html', ...init.headers };
    const response = await fetch(url, { ...init, headers, redirect: 'manual' });
    response.headers.getSetCookie().forEach((line) => this.keep(line));
    const text = await response.text();
    const location = response.headers.get('location');
    const next = location === null ? undefined : new URL(location, url).href;
    if (next && !next.startsWith(this.stopAt)) return this.open(next);
    const isJson = response.headers.get('content-type')?.includes('json');
    const { status } = response;
    const json = isJson ? JSON.parse(text) : {};
    return { url: next ?? String(url), status, headers: response.headers, text, json };
  }

  /** What a script on a page of that origin would send. */
  send(method: string, url: string, body?: unknown, origin = new URL(url).origin) {
    return this.open(url, { method, body: JSON.stringify(body), headers: { origin } });
  }

  submit({ url }: Page, fields: string | Record<string, string>, origin = new URL(url).origin) {
    const body = new URLSearchParams(fields);
    return this.open(url, { method: 'POST', body, headers: { origin } });
  }

  private cookiesFor(pathname: string) {
    return [...this.cookies.values()]
      .filter(({ path }) => pathname.startsWith(path))
      .map(({ name, value }) => `${name}=${value}`)
      .join('; ');
  }

  private keep(line: string) {
    const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
    const path = /path=([^;]+)/i.exec(line)?.[1] ?? '/';
    if (value === '' || line.includes('1970')) this.cookies.delete(name + path);
    else this.cookies.set(name + path, { name, value, path });
  }
}
