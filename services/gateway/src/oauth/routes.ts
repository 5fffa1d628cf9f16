import { ToolgateError } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import type { ServiceContext } from '@toolgate/service';
import { Router, type RequestHandler } from 'express';
import type { Authenticator } from '../authenticator';
import { sendJson } from '../http/reply';
import type { Sessions } from '../sign-in/sessions';
import { sourceOf, type Throttle } from '../sign-in/throttle';
import {
  CONSENT_PATH,
  PATHS,
  RESOURCE_METADATA_PATH,
  resourceMetadata,
  serverMetadata,
} from './metadata';

const OWN_PATHS = [...Object.values(PATHS), CONSENT_PATH];

/** None of this rests on a cookie, so a client that runs in a page may use it. */
const openToPages: RequestHandler = (request, response, next) => {
  response.set({ 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' });
  if (request.method === 'OPTIONS') response.status(204).end();
  else next();
};

function publish(document: JsonObject): RequestHandler {
  return (_request, response) => sendJson(response, 200, JSON.stringify(document));
}

function limitRegistrations(throttle: Throttle): RequestHandler {
  return async (request, response, next) => {
    try {
      await throttle.take('registrations', sourceOf(request));
      await throttle.take('allRegistrations', '');
    } catch (error) {
      if (!(error instanceof ToolgateError)) throw error;
      const { why, next_step } = error.problem;
      const reply = { error: 'too_many_requests', error_description: `${why} ${next_step}` };
      return sendJson(response, 429, JSON.stringify(reply), error.problem);
    }
    next();
  };
}

/** Discovery is answered here. The server itself is loaded by the first request that needs it. */
export function oauthRoutes(
  context: ServiceContext,
  authenticator: Authenticator,
  sessions: Sessions,
): Router {
  const { publicUrl } = context.settings;
  let loading: Promise<Router> | undefined;

  async function load(): Promise<Router> {
    try {
      const { createAuthorizationServer } = await import('./server');
      return await createAuthorizationServer(context, authenticator, sessions);
    } catch (error) {
      loading = undefined;
      throw error;
    }
  }

  return Router()
    .use(['/.well-known', PATHS.registration], openToPages)
    .get(`${RESOURCE_METADATA_PATH}{/mcp}`, publish(resourceMetadata(publicUrl)))
    .get('/.well-known/oauth-authorization-server', publish(serverMetadata(publicUrl)))
    .post(PATHS.registration, limitRegistrations(sessions.throttle))
    .use(async (request, response, next) => {
      const isOurs = OWN_PATHS.some((path) => request.path.startsWith(path));
      if (isOurs) (await (loading ??= load()))(request, response, next);
      else next();
    });
}
