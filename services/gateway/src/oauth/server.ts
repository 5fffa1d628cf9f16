import type { ServiceContext } from '@toolgate/service';
import { Router, type Request } from 'express';
import type { Authenticator } from '../authenticator';
import { showFailures } from '../sign-in/page';
import type { Sessions } from '../sign-in/sessions';
import { sourceOf } from '../sign-in/throttle';
import { Consent } from './consent';
import { CONSENT_PATH, PATHS, permissionsIn } from './metadata';
import { createProvider } from './provider';

/** The library builds its addresses from the request, whose own headers anybody can set. */
function asSeenFromOutside(request: Request, publicUrl: string): void {
  const { host, protocol, pathname } = new URL(publicUrl);
  request.headers['x-forwarded-host'] = host;
  request.headers['x-forwarded-proto'] = protocol.slice(0, -1);
  request.originalUrl = pathname.replace(/\/$/, '') + request.url;
}

/** Only permissions are on offer. Other scopes, `openid` among them, are passed over. */
function withKnownScopes(request: Request, publicUrl: string): string {
  const { pathname, searchParams } = new URL(request.url, publicUrl);
  searchParams.set('scope', permissionsIn(searchParams.get('scope')).join(' '));
  return `${pathname}?${searchParams}`;
}

/** The authorization server for MCP clients. */
export async function createAuthorizationServer(
  context: ServiceContext,
  authenticator: Authenticator,
  sessions: Sessions,
): Promise<Router> {
  const { publicUrl } = context.settings;
  const { throttle } = sessions;
  const provider = await createProvider(context, throttle);
  const consent = new Consent(context, provider, authenticator, sessions);
  const callback = provider.callback();

  const router = Router();
  router.get(PATHS.authorization, async (request, _response, next) => {
    await throttle.take('visits', sourceOf(request));
    request.url = withKnownScopes(request, publicUrl);
    next();
  });
  router.use((request, _response, next) => {
    asSeenFromOutside(request, publicUrl);
    next();
  });
  router.get([PATHS.authorization, `${PATHS.authorization}/:uid`], callback);
  router.all([PATHS.token, PATHS.revocation, PATHS.registration], callback);
  router.get(`${CONSENT_PATH}/:uid`, (request, response) => consent.show({ request, response }));
  router.post(`${CONSENT_PATH}/:uid`, (request, response) => consent.answer({ request, response }));
  return router.use(showFailures(context.log));
}
