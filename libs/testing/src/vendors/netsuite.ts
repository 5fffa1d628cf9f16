import { createHmac } from 'node:crypto';
import type { JsonObject } from '@toolgate/contracts/json';
import { Router, type Request, type Response } from 'express';
import { originOf, queryOf, serveVendor, type VendorStandIn } from './stand-in';

export interface NetSuiteAccount {
  realm: string;
  consumerKey: string;
  consumerSecret: string;
  tokenId: string;
  tokenSecret: string;
  /** By record type. Each has an `id`. */
  records: Record<string, JsonObject[]>;
}

const MAX_LIMIT = 1000;
const MAX_CLOCK_DRIFT_SECONDS = 300;

function encode(text: string): string {
  const hex = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  return text.replace(/[^\w.~-]/gu, (char) => [...Buffer.from(char)].map(hex).join(''));
}

/** RFC 5849, section 3.4, with no code in common with the product's signer. */
export function netSuiteSignature(
  method: string,
  url: URL,
  protocol: Record<string, string>,
  { consumerSecret, tokenSecret }: Pick<NetSuiteAccount, 'consumerSecret' | 'tokenSecret'>,
): string {
  // A space sorts before every encoded character, so this orders by name and then by value.
  const parameters = [...Object.entries(protocol), ...url.searchParams]
    .map(([name, value]) => `${encode(name)} ${encode(value)}`)
    .sort()
    .map((pair) => pair.replace(' ', '='));
  const base = [method, url.origin + url.pathname, parameters.join('&')].map(encode).join('&');
  const key = `${encode(consumerSecret)}&${encode(tokenSecret)}`;
  return createHmac('sha256', key).update(base).digest('base64');
}

function isSigned(request: Request, account: NetSuiteAccount, nonces: Set<unknown>): boolean {
  const header = /^OAuth (.*)$/.exec(request.headers.authorization ?? '')?.[1] ?? '';
  const fields = [...header.matchAll(/(\w+)="([^"]*)"/g)].map(
    ([, name = '', value = '']) => [name, decodeURIComponent(value)] as const,
  );
  const { realm, oauth_signature: signature, ...protocol } = Object.fromEntries(fields);
  const url = new URL(request.originalUrl, originOf(request));
  const isFresh = !nonces.has(protocol.oauth_nonce);
  nonces.add(protocol.oauth_nonce);
  return (
    isFresh &&
    realm === account.realm &&
    protocol.oauth_consumer_key === account.consumerKey &&
    protocol.oauth_token === account.tokenId &&
    protocol.oauth_signature_method === 'HMAC-SHA256' &&
    Math.abs(Number(protocol.oauth_timestamp) - Date.now() / 1000) < MAX_CLOCK_DRIFT_SECONDS &&
    signature === netSuiteSignature(request.method, url, protocol, account)
  );
}

function refuse(response: Response, status: number, code: string, detail: string): void {
  response.status(status).json({
    type: 'https://www.rfc-editor.org/rfc/rfc9110.html#section-15.5',
    title: 'Request refused',
    status,
    'o:errorDetails': [{ detail, 'o:errorCode': code }],
  });
}

function sendPage(request: Request, response: Response, rows: JsonObject[]): void {
  const limit = Number(queryOf(request).get('limit') ?? MAX_LIMIT);
  const offset = Number(queryOf(request).get('offset') ?? 0);
  if (limit > MAX_LIMIT || offset % limit !== 0) {
    return refuse(response, 400, 'INVALID_PARAMETER', 'The offset must be divisible by the limit.');
  }
  const items = rows.slice(offset, offset + limit).map((row) => ({ links: [], ...row }));
  const hasMore = offset + limit < rows.length;
  const next = `${originOf(request)}${request.path}?limit=${limit}&offset=${offset + limit}`;
  const links = hasMore ? [{ rel: 'next', href: next }] : [];
  response.json({ links, count: items.length, hasMore, items, offset, totalResults: rows.length });
}

/** NetSuite's REST web services. Of a query it reads only the table's name. */
export function startNetSuite(account: NetSuiteAccount): Promise<VendorStandIn> {
  const nonces = new Set();
  const tables: NetSuiteAccount['records'] = { dual: [{ expr1: '1' }], ...account.records };
  const routes = Router();

  routes.use((request, response, next) => {
    if (isSigned(request, account, nonces)) return next();
    refuse(response, 401, 'INVALID_LOGIN', 'Invalid login attempt.');
  });

  routes.post('/services/rest/query/v1/suiteql', (request, response) => {
    if (request.headers.prefer !== 'transient') {
      return refuse(response, 400, 'INVALID_HEADER', 'The Prefer header must be transient.');
    }
    const { q = '' } = (request.body ?? {}) as { q?: string };
    const rows = tables[/\bfrom\s+(\w+)/i.exec(q)?.[1]?.toLowerCase() ?? ''];
    if (!rows) return refuse(response, 400, 'INVALID_PARAMETER', 'Invalid search query.');
    sendPage(request, response, rows);
  });

  routes.get('/services/rest/record/v1/:type{/:id}', (request, response) => {
    const { type, id } = request.params;
    const rows = account.records[type];
    if (!rows) return refuse(response, 404, 'NONEXISTENT_ID', `No record type ${type}.`);
    const ids = rows.map((row) => ({ id: row.id }));
    if (id === undefined) return sendPage(request, response, ids);
    const record = rows.find((row) => row.id === id || `eid:${String(row.externalId)}` === id);
    if (!record) return refuse(response, 404, 'NONEXISTENT_ID', 'The record does not exist.');
    const fields = queryOf(request).get('fields')?.split(',') ?? Object.keys(record);
    response.json({ links: [], ...Object.fromEntries(fields.map((name) => [name, record[name]])) });
  });

  return serveVendor(routes);
}
