import { isLoopbackHost } from '@toolgate/http';

const MAX_METADATA_LENGTH = 8192;
const MAX_REDIRECTS = 10;
const MAX_NAME_LENGTH = 80;

function isUnprotected(uri: unknown): boolean {
  const url = URL.parse(String(uri));
  return url?.protocol === 'http:' && !isLoopbackHost(url.hostname);
}

/** What Toolgate asks of a client's metadata beyond the standards. */
export function faultOfClient(metadata: { redirect_uris?: unknown }): string | undefined {
  if (JSON.stringify(metadata).length > MAX_METADATA_LENGTH) {
    return `the metadata must not be longer than ${MAX_METADATA_LENGTH} characters`;
  }
  const redirects = [metadata.redirect_uris].flat();
  if (redirects.length > MAX_REDIRECTS) {
    return `redirect_uris must not be more than ${MAX_REDIRECTS}`;
  }
  if (redirects.some(isUnprotected)) {
    return 'redirect_uris must use https, unless they are loopback';
  }
  return undefined;
}

/** A client names itself, so whatever could hide or reorder the text around the name goes. */
export function displayName(claimed: string = ''): string {
  const visible = claimed
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/[\p{C}\p{DI}]/gu, '')
    .trim();
  return [...visible].slice(0, MAX_NAME_LENGTH).join('') || 'An unnamed app';
}

/** A scheme other than the web's opens whichever program has claimed it, whatever the host says. */
export function redirectHost(uri: string): string {
  const { protocol, host } = new URL(uri);
  return /^https?:$/.test(protocol) ? host : `${protocol}//`;
}
