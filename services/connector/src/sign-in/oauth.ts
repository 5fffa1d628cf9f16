import type { JsonObject } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import * as oauth from 'oauth4webapi';
import { z } from 'zod';
import { objectIn } from '../adapter';
import { secretRemover } from '../redaction/secret-remover';
import { inForm } from '../redaction/spellings';
import type { OAuthServer } from './discovery';
import type { OAuthClient } from './registration';
import { askVendor, quoteError, signInFailed } from './vendor-fetch';

export interface TokenSet {
  access: string;
  refresh?: string;
  issuedAt: number;
  expiresAt?: number;
}

export interface OAuthPeers {
  server: OAuthServer;
  client: OAuthClient;
}

/** The vendor has turned the grant down for good, so asking again is of no use. */
export class GrantRefused extends Error {}

const FINAL_ERRORS = new Set<unknown>([
  'invalid_grant',
  'invalid_client',
  'unauthorized_client',
  'invalid_scope',
  'invalid_token',
  'access_denied',
  'bad_refresh_token',
]);

// Looser than RFC 6749, as vendors are: a refresh token that is thrown away cannot be had again.
const TokenReply = z.object({
  access_token: z.string().regex(/^[\x21-\x7e]+$/),
  refresh_token: z.string().min(1).optional().catch(undefined),
  expires_in: z.coerce.number().positive().max(1e10).optional().catch(undefined),
  id_token: z.string().optional().catch(undefined),
});

export async function authorizationUrl(
  { server, client }: OAuthPeers,
  request: { redirectUri: string; state: string; verifier: string; scopes?: string[] },
): Promise<string> {
  const { metadata, resource } = server;
  const asked = server.scopes ?? [];
  const addsOffline = asked.length > 0 && metadata.scopes_supported?.includes('offline_access');
  const scopes = new Set(request.scopes ?? (addsOffline ? [...asked, 'offline_access'] : asked));
  const parameters = {
    response_type: 'code',
    client_id: client.id,
    redirect_uri: request.redirectUri,
    state: request.state,
    code_challenge: await oauth.calculatePKCECodeChallenge(request.verifier),
    code_challenge_method: 'S256',
    ...(scopes.size > 0 && { scope: [...scopes].join(' ') }),
    // OpenID Connect ignores `offline_access` without this.
    ...(scopes.has('offline_access') && { prompt: 'consent' }),
    ...(resource && { resource }),
    ...server.parameters,
  };
  const url = new URL(metadata.authorization_endpoint);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.href;
}

/** The code in the vendor's answer, once its issuer is seen to be the one that was asked. */
export function codeIn(query: URLSearchParams, { server, client }: OAuthPeers): string {
  // An adapter's fixed endpoints come with no issuer's name to compare.
  if (server.resource === undefined) query.delete('iss');
  try {
    oauth.validateAuthResponse(
      server.metadata,
      { client_id: client.id },
      query,
      oauth.skipStateCheck,
    );
  } catch (error) {
    if (error instanceof oauth.AuthorizationResponseError) {
      throw signInFailed(
        `The vendor did not sign you in: ${quoteError(Object.fromEntries(query))}.`,
      );
    }
    throw signInFailed(
      `The answer is not from the OAuth server that was asked: ${(error as Error).message}.`,
    );
  }
  const code = query.get('code');
  if (!code) throw signInFailed('The vendor’s answer holds no code.');
  return code;
}

/** The library also escapes `-`, `_` and `.`, which fails at the many servers that do not decode. */
function basicProof(secret: string): oauth.ClientAuth {
  return (_server, { client_id }, _form, headers) => {
    headers.set('authorization', `Basic ${btoa(`${inForm(client_id)}:${inForm(secret)}`)}`);
  };
}

function proofOf({ server, client }: OAuthPeers): oauth.ClientAuth {
  if (client.secret === undefined || client.method === 'none') return oauth.None();
  const offered = client.method
    ? [client.method]
    : server.metadata.token_endpoint_auth_methods_supported;
  const isInBody = offered?.includes('client_secret_post');
  return (isInBody ? oauth.ClientSecretPost : basicProof)(client.secret);
}

async function post(
  peers: OAuthPeers,
  url: string,
  fields: Record<string, string>,
): Promise<{ status: number; answer: JsonObject; refusal: string }> {
  const { server, client } = peers;
  const form = new URLSearchParams(fields);
  const proof = new Headers();
  await proofOf(peers)(server.metadata, { client_id: client.id }, form, proof);
  const type = server.takesJson ? 'application/json' : 'application/x-www-form-urlencoded';
  const headers = { ...Object.fromEntries(proof), 'content-type': type };
  const body = server.takesJson ? JSON.stringify(Object.fromEntries(form)) : form.toString();
  const reply = await askVendor(url, { method: 'POST', headers, body }, server);

  const sent = [client.secret, fields.code, fields.refresh_token, fields.token];
  const clean = secretRemover(sent.filter((value) => value !== undefined)).fromText(reply.text());
  const { status } = reply;
  return { status, answer: objectIn(reply.text()), refusal: quoteError(objectIn(clean), status) };
}

function nameIn(idToken: string | undefined): string | undefined {
  // It came straight from the token endpoint, and serves only as a label.
  const claims = objectIn(Buffer.from(idToken?.split('.')[1] ?? '', 'base64url').toString());
  const names = [claims.email, claims.preferred_username, claims.name, claims.sub];
  return names.find((name) => typeof name === 'string');
}

export async function requestTokens(
  peers: OAuthPeers,
  fields: Record<string, string>,
): Promise<{ tokens: TokenSet; accountName?: string }> {
  const { metadata, resource } = peers.server;
  const issuedAt = Date.now();
  const request = { ...fields, ...(resource && { resource }) };
  const { status, answer, refusal } = await post(peers, metadata.token_endpoint, request);
  const { data } = TokenReply.safeParse(answer);
  if (status >= 300 || !data) {
    const why = `The OAuth server gave no token: ${refusal}.`;
    throw status < 500 && FINAL_ERRORS.has(answer.error)
      ? new GrantRefused(why)
      : signInFailed(why);
  }
  const tokens = {
    access: data.access_token,
    refresh: data.refresh_token ?? fields.refresh_token,
    issuedAt,
    expiresAt: data.expires_in && issuedAt + data.expires_in * SECOND_MS,
  };
  return { tokens, accountName: nameIn(data.id_token) };
}

export async function revokeTokens(
  peers: OAuthPeers,
  url: string,
  tokens: TokenSet,
): Promise<void> {
  const byHint = { refresh_token: tokens.refresh, access_token: tokens.access };
  for (const [hint, token] of Object.entries(byHint)) {
    if (token === undefined) continue;
    const { status, answer, refusal } = await post(peers, url, { token, token_type_hint: hint });
    const isBeyondRevoking = ['unsupported_token_type', 'invalid_token'].includes(
      String(answer.error),
    );
    if (status >= 300 && !isBeyondRevoking) throw signInFailed(`Revoking failed: ${refusal}.`);
  }
}
