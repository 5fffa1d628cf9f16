import { ToolgateError } from '@toolgate/contracts/errors';
import { fetchThrough, publicOnlyConnector } from '@toolgate/http';
import * as client from 'openid-client';
import { Agent } from 'undici';
import type { OpenProvider } from './sso-settings';

const TIMEOUT_SECONDS = 10;
const maxResponseSize = 1024 * 1024;

const anywhere = new Agent({ maxResponseSize });
const publicOnly = new Agent({ maxResponseSize, connect: publicOnlyConnector() });

/** Ties the provider's answer to the browser that was sent there. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

/** Basic is the standard's default, and the form is for providers that say they take only that. */
function authenticateWith(secret: string): client.ClientAuth {
  return (server, ...request) => {
    const methods = server.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
    const takesBasic = methods.includes('client_secret_basic');
    return (takesBasic ? client.ClientSecretBasic : client.ClientSecretPost)(secret)(
      server,
      ...request,
    );
  };
}

/** The guard holds for every address that the provider's metadata names, too. */
function discover(provider: OpenProvider): Promise<client.Configuration> {
  const { issuer, client_id, client_secret, isGuarded } = provider;
  return client.discovery(new URL(issuer), client_id, {}, authenticateWith(client_secret), {
    [client.customFetch]: fetchThrough(isGuarded ? publicOnly : anywhere),
    timeout: TIMEOUT_SECONDS,
    execute: new URL(issuer).protocol === 'http:' ? [client.allowInsecureRequests] : [],
  });
}

export async function startAt(
  provider: OpenProvider,
  redirectUri: string,
): Promise<{ url: string; checks: Checks }> {
  const checks = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
  };
  const url = client.buildAuthorizationUrl(await discover(provider), {
    redirect_uri: redirectUri,
    scope: 'openid email',
    state: checks.state,
    nonce: checks.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
    code_challenge_method: 'S256',
  });
  return { url: url.href, checks };
}

export async function readVerifiedEmail(
  provider: OpenProvider,
  callback: URL,
  { state, nonce, verifier }: Checks,
): Promise<string> {
  const configuration = await discover(provider);
  const tokens = await client.authorizationCodeGrant(configuration, callback, {
    expectedState: state,
    expectedNonce: nonce,
    pkceCodeVerifier: verifier,
  });
  const claims = tokens.claims() as client.IDToken;
  // A provider may keep a scope's claims out of the ID token when it also gives an access token.
  const { email, email_verified } =
    claims.email_verified === undefined
      ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
      : claims;
  if (typeof email === 'string' && email_verified === true) return email;
  throw new ToolgateError('forbidden', {
    why: 'The provider did not confirm that your e-mail address is verified.',
    next_step: 'Verify your address there, or sign in with a password.',
  });
}
