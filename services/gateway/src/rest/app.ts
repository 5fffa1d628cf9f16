import { CONFIG_SCHEMA_PATH, configJsonSchema } from '@toolgate/contracts/config';
import { SIGN_IN_PATH } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import express, {
  type Express,
  type NextFunction,
  type Request,
  type RequestHandler,
  type Response,
} from 'express';
import { asyncApiDocument } from '../bus/asyncapi';
import { consolePages } from '../console/pages';
import { FEED_ROUTE, serveFeed } from '../feed/event-stream';
import { sendFailure, sendJson } from '../http/reply';
import { oauthRoutes } from '../oauth/routes';
import { ssoRoutes } from '../sign-in/sso';
import { openApiDocument } from './openapi';
import { serveOperations, type RestParts } from './operations';
import { signInPages } from './vendor-sign-in';
import { takeWebhook, WEBHOOK_PATH } from './webhooks';

/** Refuses a path that cannot be decoded, which a router would report as an internal error. */
function refuseBadPath({ path }: Request, _response: Response, next: NextFunction): void {
  try {
    decodeURIComponent(path);
  } catch {
    throw new ToolgateError('invalid_request', { why: 'The path is not validly percent-encoded.' });
  }
  next();
}

/** Makes the document when it is first asked for. */
function serveDocument(make: () => object): RequestHandler {
  let json: string | undefined;
  return (_request, response) => sendJson(response, 200, (json ??= JSON.stringify(make())));
}

/** Everything that the gateway serves through Express. */
export function createApp(parts: RestParts): Express {
  const { context, authenticator, sessions, feeds } = parts;
  const { log, settings } = context;
  const app = express().disable('x-powered-by').set('trust proxy', settings.proxyHops);

  app.use(refuseBadPath);
  app.post(WEBHOOK_PATH, takeWebhook(context));
  serveOperations(app, parts);
  app.get(FEED_ROUTE.path, serveFeed(feeds, authenticator));
  app.use(SIGN_IN_PATH, signInPages(context));
  app.use(ssoRoutes(context, sessions), oauthRoutes(context, authenticator, sessions));

  app.get(
    '/openapi.json',
    serveDocument(() => openApiDocument(settings.publicUrl)),
  );
  app.get(
    '/asyncapi.json',
    serveDocument(() => asyncApiDocument(settings)),
  );
  app.get(CONFIG_SCHEMA_PATH, serveDocument(configJsonSchema));
  app.use(consolePages(settings));
  app.use(() => {
    throw new ToolgateError('not_found', {
      why: 'There is no such route.',
      next_step:
        'Check the method and the path. /openapi.json lists the routes, and MCP is at /mcp.',
    });
  });
  app.use((error: unknown, _request: Request, response: Response, _next: NextFunction) => {
    sendFailure(response, error, log);
  });
  return app;
}
