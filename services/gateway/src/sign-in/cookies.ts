import type { IncomingMessage, ServerResponse } from 'node:http';
import { ToolgateError } from '@toolgate/contracts/errors';
import { sha256 } from '@toolgate/service';
import { parse, serialize } from 'cookie';

/** Browsers share cookies among a host's ports, so each instance's names have a suffix of their own. */
export function cookieName(publicUrl: string, purpose: string): string {
  return `toolgate_${purpose}_${sha256(publicUrl).slice(0, 8)}`;
}

export class Cookie {
  private readonly name: string;
  private readonly secure: boolean;

  constructor(publicUrl: string, purpose: string) {
    this.secure = new URL(publicUrl).protocol === 'https:';
    // The prefix keeps a sibling subdomain from planting one.
    this.name = (this.secure ? '__Host-' : '') + cookieName(publicUrl, purpose);
  }

  read({ headers }: IncomingMessage): string | undefined {
    return parse(headers.cookie ?? '')[this.name];
  }

  /** Without `expires`, it lasts until the browser closes. Lax, so that an e-mail's link works. */
  set(response: ServerResponse, value: string, expires?: Date): void {
    const { name, secure } = this;
    const options = { httpOnly: true, sameSite: 'lax', path: '/', secure, expires } as const;
    response.appendHeader('set-cookie', serialize(name, value, options));
  }

  clear(response: ServerResponse): void {
    this.set(response, '', new Date(0));
  }
}

/** No page can set these headers. SameSite alone would let in other ports and subdomains. */
function isFromOwnPage({ headers }: IncomingMessage, publicUrl: string): boolean {
  const { origin, host, 'sec-fetch-site': site } = headers;
  if (site !== undefined) return site === 'same-origin';
  // Browsers send Sec-Fetch-Site only over HTTPS and to localhost.
  const own = new URL(publicUrl);
  return origin === own.origin || origin === `${own.protocol}//${host}`;
}

/** Refuses a change that a page of another origin may have made the browser send. */
export function refuseForgery(request: IncomingMessage, publicUrl: string): void {
  if (request.method === 'GET' || request.method === 'HEAD') return;
  if (isFromOwnPage(request, publicUrl)) return;
  throw new ToolgateError('forbidden', {
    why: 'This request did not come from one of Toolgate’s own pages.',
    next_step: `Open ${publicUrl} and try again. A program sends a bearer token instead.`,
  });
}
