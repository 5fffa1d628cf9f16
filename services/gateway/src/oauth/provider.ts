import { generateKeyPair, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { APP_IDLE_DAYS } from '@toolgate/contracts/workspace';
import { fetchThrough, publicOnlyConnector } from '@toolgate/http';
import { sha256, type ServiceContext } from '@toolgate/service';
import Provider, { errors, type Client, type Configuration } from 'oidc-provider';
import { Agent, type Dispatcher } from 'undici';
import { cookieName } from '../sign-in/cookies';
import { failurePage, PAGE_HEADERS } from '../sign-in/page';
import { sourceOf, type Throttle } from '../sign-in/throttle';
import { AppAccounts } from './app-account';
import { faultOfClient } from './client-rules';
import {
  CLIENT_AUTH_ALGORITHMS,
  CLIENT_AUTH_METHODS,
  CONSENT_PATH,
  PATHS,
  resourceOf,
  SCOPES,
} from './metadata';
import { openStore } from './store';

const LIFETIMES_SECONDS = {
  Interaction: (30 * MINUTE_MS) / SECOND_MS,
  Session: MINUTE_MS / SECOND_MS,
  AuthorizationCode: MINUTE_MS / SECOND_MS,
  AccessToken: HOUR_MS / SECOND_MS,
  RefreshToken: (APP_IDLE_DAYS * DAY_MS) / SECOND_MS,
  Grant: (365 * DAY_MS) / SECOND_MS,
};

export function featuresOf(
  publicUrl: string,
  throttle: Pick<Throttle, 'take'>,
): Configuration['features'] {
  const resource = resourceOf(publicUrl);
  const off = { enabled: false };
  return {
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
    registration: { enabled: true, issueRegistrationAccessToken: false },
    revocation: {
      enabled: true,
      allowedPolicy: (_ctx, client, token) => token.clientId === client.clientId,
    },
    clientIdMetadataDocument: {
      enabled: true,
      ack: 'draft-03',
      async allowFetch(ctx) {
        if (ctx) await throttle.take('visits', sourceOf(ctx.req as { ip?: string }));
        return true;
      },
    },
    resourceIndicators: {
      enabled: true,
      defaultResource: () => resource,
      useGrantedResource: () => true,
      getResourceServerInfo(_ctx, wanted) {
        if (wanted.replace(/\/$/, '') !== resource) {
          throw new errors.InvalidTarget(`the only resource is ${resource}`);
        }
        return { scope: SCOPES.join(' '), audience: resource, accessTokenFormat: 'opaque' };
      },
    },
  };
}

/** Any client may be registered by anybody, so nothing that it names is fetched unguarded. */
export function clientSettings(dispatcher: Dispatcher): Configuration {
  return {
    // A native client may use any loopback port and a scheme of its own, and many do not say so.
    clientDefaults: {
      application_type: 'native',
      grant_types: ['authorization_code', 'refresh_token'],
    },
    clientAuthMethods: [...CLIENT_AUTH_METHODS],
    enabledJWA: { clientAuthSigningAlgValues: [...CLIENT_AUTH_ALGORITHMS] },
    clientBasedCORS: () => true,
    extraClientMetadata: {
      // The validator runs once for each name here, and sees all of the metadata.
      properties: ['software_id'],
      validator(_ctx, _key, _value, metadata) {
        const fault = faultOfClient(metadata);
        if (fault !== undefined) throw new errors.InvalidClientMetadata(fault);
        // Clients list scopes of other servers too. What counts is what the person picks.
        delete metadata.scope;
      },
    },
    fetch: fetchThrough(dispatcher),
  };
}

/** The library wants a key for ID tokens. None is ever issued, so replicas need not share it. */
async function unusedKeys(): Promise<Configuration['jwks']> {
  const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  return { keys: [privateKey.export({ format: 'jwk' })] };
}

export async function createProvider(
  context: ServiceContext,
  throttle: Throttle,
): Promise<Provider> {
  const { database, log } = context;
  const { publicUrl } = context.settings;
  const apps = new AppAccounts(context);
  const cookieKey = await database.settle('oauth cookie key', randomBytes(32).toString('hex'));

  const provider = new Provider(publicUrl, {
    ...clientSettings(new Agent({ connect: publicOnlyConnector() })),
    adapter: await openStore(database, apps),
    jwks: await unusedKeys(),
    features: featuresOf(publicUrl, throttle),
    routes: PATHS,
    ttl: LIFETIMES_SECONDS,
    responseTypes: ['code'],
    pkce: { required: () => true },
    rotateRefreshToken: true,
    issueRefreshToken: (_ctx, client) => client.grantTypeAllowed('refresh_token'),
    revokeGrantPolicy: () => true,
    expiresWithSession: () => false,
    interactions: { url: (_ctx, { uid }) => `${publicUrl}${CONSENT_PATH}/${uid}` },
    cookies: {
      keys: [cookieKey],
      names: {
        session: cookieName(publicUrl, 'oauth'),
        interaction: cookieName(publicUrl, 'consent'),
        resume: cookieName(publicUrl, 'resume'),
      },
    },
    async findAccount({ oidc }, accountId) {
      // Permissions belong to the agent and not the token, so a refresh cannot narrow its scope.
      if (oidc.params?.grant_type === 'refresh_token') oidc.params.scope = undefined;
      return (await apps.find(accountId)) && { accountId, claims: () => ({ sub: accountId }) };
    },
    renderError(ctx, { error, error_description = error }) {
      ctx.set(PAGE_HEADERS);
      ctx.body = failurePage({
        why: `The app’s request was refused: ${error_description}.`,
        next_step: 'Go back to the app, and connect again.',
      });
    },
  });

  // The forwarded headers that it reads are Toolgate's own: see `asSeenFromOutside`.
  provider.proxy = true;
  provider.Client.prototype.compareClientSecret = function (this: Client, given) {
    return sha256(given) === this.clientSecret;
  };
  provider.on('server_error', (_ctx, err) => log.error({ err }, 'An OAuth request failed'));
  return provider;
}
