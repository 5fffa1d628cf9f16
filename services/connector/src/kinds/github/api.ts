import type { GitHubFileSetup } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { CallFailure, type HttpOptions, type HttpReply } from '../../adapter';
import { refusalOf } from '../shared/vendor';

const GITHUB_COM = { web_url: 'https://github.com', api_url: 'https://api.github.com' };

export function apiUrl({ server = GITHUB_COM }: GitHubFileSetup, path = ''): string {
  return server.api_url.replace(/\/$/, '') + path;
}

export function webUrl({ server = GITHUB_COM }: GitHubFileSetup, path: string): string {
  return new URL(path, server.web_url).href;
}

/** A redirect may lead to another organisation, so none is followed. */
export function apiOptions(setup: GitHubFileSetup): HttpOptions {
  const headers = { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' };
  return { url: apiUrl(setup), headers, noRedirects: true };
}

export function hasNextPage({ headers }: HttpReply): boolean {
  return String(headers.link).includes('rel="next"');
}

interface GitHubError {
  message: string;
  errors?: (string | { message?: string; field?: string; code?: string })[];
}

function wordsOf({ message, errors = [] }: GitHubError): string {
  const faults = errors.map((each) =>
    typeof each === 'string' ? each : (each.message ?? `${each.field}: ${each.code}`),
  );
  return [message, ...faults].join('. ');
}

/** Gives back a 2xx reply, and throws any other. GitHub's rate limit is often a 403. */
export function succeeded(reply: HttpReply, now = Date.now()): HttpReply {
  const { status, headers } = reply;
  if (status < 300) return reply;
  const isSpent = [403, 429].includes(status) && headers['x-ratelimit-remaining'] === '0';
  if (!isSpent || headers['retry-after']) throw refusalOf(reply, wordsOf);
  const retryAfterMs = Math.max(Number(headers['x-ratelimit-reset']) * SECOND_MS - now, 0) || 0;
  const detail = 'GitHub’s rate limit for this account is used up.';
  throw new CallFailure({ kind: 'rejected', detail, httpStatus: 429, retryAfterMs });
}
