import type { JsonObject } from '@toolgate/contracts/json';
import { Permission } from '@toolgate/contracts/primitives';

export const PATHS = {
  authorization: '/oauth/authorize',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
};
export const CONSENT_PATH = '/oauth/consent';
export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

export const SCOPES = Permission.options;

export const CLIENT_AUTH_METHODS = [
  'none',
  'client_secret_basic',
  'client_secret_post',
  'private_key_jwt',
] as const;
export const CLIENT_AUTH_ALGORITHMS = ['RS256', 'PS256', 'ES256'] as const;

export const resourceOf = (publicUrl: string): string => `${publicUrl}/mcp`;

/** The `WWW-Authenticate` of `/mcp`, from which a client finds all the rest. */
export function challengeOf(publicUrl: string): string {
  const metadata = new URL(`${publicUrl}${RESOURCE_METADATA_PATH}/mcp`).href;
  return `Bearer realm="toolgate", resource_metadata="${metadata}", scope="${SCOPES.join(' ')}"`;
}

/** The permissions that a client asks for. One that names none of them asks for all. */
export function permissionsIn(scope: unknown): Permission[] {
  const words = typeof scope === 'string' ? scope.split(' ') : [];
  const named = SCOPES.filter((permission) => words.includes(permission));
  return named.length > 0 ? named : SCOPES;
}

/** RFC 9728. */
export function resourceMetadata(publicUrl: string): JsonObject {
  return {
    resource: resourceOf(publicUrl),
    resource_name: 'Toolgate',
    authorization_servers: [publicUrl],
    scopes_supported: SCOPES,
    bearer_methods_supported: ['header'],
  };
}

/** RFC 8414. The library's own would offer OpenID Connect too, and take loading the library. */
export function serverMetadata(publicUrl: string): JsonObject {
  return {
    issuer: publicUrl,
    authorization_endpoint: publicUrl + PATHS.authorization,
    token_endpoint: publicUrl + PATHS.token,
    registration_endpoint: publicUrl + PATHS.registration,
    revocation_endpoint: publicUrl + PATHS.revocation,
    scopes_supported: SCOPES,
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: [...CLIENT_AUTH_METHODS],
    token_endpoint_auth_signing_alg_values_supported: [...CLIENT_AUTH_ALGORITHMS],
    authorization_response_iss_parameter_supported: true,
    client_id_metadata_document_supported: true,
  };
}
