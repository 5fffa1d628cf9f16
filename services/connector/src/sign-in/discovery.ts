import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { HttpUrl } from '@toolgate/contracts/connector';
import { assertPublicUrl, resolvePublic, type Resolver } from '@toolgate/http';
import { z } from 'zod';
import { objectIn, type Guard, type OAuthEndpoints } from '../adapter';
import { askVendor, signInFailed } from './vendor-fetch';

const Words = z.array(z.string()).optional().catch(undefined);
const Flag = z.boolean().optional().catch(undefined);
const OptionalUrl = HttpUrl.optional().catch(undefined);

const ResourceMetadata = z.object({
  resource: HttpUrl,
  authorization_servers: z.tuple([HttpUrl], z.string()),
  scopes_supported: Words,
});

const ServerMetadata = z.object({
  issuer: HttpUrl,
  authorization_endpoint: HttpUrl,
  token_endpoint: HttpUrl,
  registration_endpoint: OptionalUrl,
  revocation_endpoint: OptionalUrl,
  scopes_supported: Words,
  code_challenge_methods_supported: Words,
  token_endpoint_auth_methods_supported: Words,
  client_id_metadata_document_supported: Flag,
  authorization_response_iss_parameter_supported: Flag,
});

/** An OAuth server, as it was found when a sign-in began. */
export interface OAuthServer extends Pick<OAuthEndpoints, 'parameters' | 'takesJson'> {
  metadata: z.infer<typeof ServerMetadata>;
  publicOnly: boolean;
  /** Set if it was discovered from this resource. */
  resource?: string;
  /** What the resource asks for. */
  scopes?: string[];
}

/** Google gives a refresh token only when it is asked in its own way. */
const PARAMETERS: Record<string, Record<string, string>> = {
  'https://accounts.google.com': { access_type: 'offline', prompt: 'consent' },
};

const PING = { jsonrpc: '2.0', id: 0, method: 'ping' };

const pathOf = ({ pathname }: URL): string => pathname.replace(/\/$/, '');

async function firstDocument<Schema extends z.ZodType>(
  schema: Schema,
  urls: string[],
  guard: Guard,
): Promise<z.output<Schema> | undefined> {
  for (const url of new Set(urls)) {
    const reply = await askVendor(url, {}, guard);
    const { data } = schema.safeParse(objectIn(reply.text()));
    if (reply.status === 200 && data) return data;
  }
  return undefined;
}

async function describeResource(
  url: URL,
  guard: Guard,
): Promise<{ resource: string; issuer: URL; scopes?: string[] }> {
  const headers = { accept: 'application/json, text/event-stream' };
  const refusal = await askVendor(url.href, { method: 'POST', headers, json: PING }, guard);
  const challenge = { 'www-authenticate': String(refusal.headers['www-authenticate'] ?? '') };
  const asked = extractWWWAuthenticateParams(new Response(null, { headers: challenge }));

  const wellKnown = `${url.origin}/.well-known/oauth-protected-resource`;
  const places = asked.resourceMetadataUrl
    ? [asked.resourceMetadataUrl.href]
    : [wellKnown + pathOf(url), wellKnown];
  const metadata = await firstDocument(ResourceMetadata, places, guard);
  const scopes = asked.scope?.split(' ') ?? metadata?.scopes_supported;
  // Older MCP servers have no resource metadata, and are their own issuer.
  if (!metadata) return { resource: url.origin + pathOf(url), issuer: new URL(url.origin), scopes };

  const claimed = new URL(metadata.resource);
  if (claimed.origin !== url.origin || !`${pathOf(url)}/`.startsWith(`${pathOf(claimed)}/`)) {
    throw signInFailed(`${url.host} asks for a token that is meant for another address.`);
  }
  return {
    resource: metadata.resource,
    issuer: new URL(metadata.authorization_servers[0]),
    scopes,
  };
}

export async function discover(address: string, guard: Guard): Promise<OAuthServer> {
  const { issuer, ...asked } = await describeResource(new URL(address), guard);
  const { origin, host } = issuer;
  const places = [
    `${origin}/.well-known/oauth-authorization-server${pathOf(issuer)}`,
    `${origin}/.well-known/openid-configuration${pathOf(issuer)}`,
    `${origin}${pathOf(issuer)}/.well-known/openid-configuration`,
  ];
  const metadata = await firstDocument(ServerMetadata, places, guard);
  if (!metadata) throw signInFailed(`${host} does not describe an OAuth server.`);
  if (new URL(metadata.issuer).href !== issuer.href) {
    throw signInFailed(`The OAuth server at ${host} gives another issuer’s name as its own.`);
  }
  if (!metadata.code_challenge_methods_supported?.includes('S256')) {
    throw signInFailed(`The OAuth server at ${host} does not offer PKCE with S256.`);
  }
  if (guard.publicOnly) assertPublicUrl(metadata.authorization_endpoint);
  const { publicOnly } = guard;
  return { metadata, publicOnly, parameters: PARAMETERS[metadata.issuer], ...asked };
}

/** The file may name a private server, but a public one may not point into the private network. */
export async function guardFor(
  address: string,
  isFromFile: boolean,
  resolve?: Resolver,
): Promise<Guard> {
  if (!isFromFile) return { publicOnly: true, resolve };
  const lookUp = resolvePublic(new URL(address).hostname, resolve);
  return { publicOnly: await lookUp.then(Boolean, () => false), resolve };
}

export function fixedServer(endpoints: OAuthEndpoints, publicOnly: boolean): OAuthServer {
  const { authorization, token, revocation, parameters, takesJson } = endpoints;
  const metadata = {
    issuer: new URL(authorization).origin,
    authorization_endpoint: authorization,
    token_endpoint: token,
    revocation_endpoint: revocation,
    token_endpoint_auth_methods_supported: ['client_secret_post'],
  };
  return { metadata, publicOnly, parameters, takesJson };
}
