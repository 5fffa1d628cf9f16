import { CONFIG_SCHEMA_PATH, configJsonSchema } from '@toolgate/contracts/config';
import { SIGN_IN_PATH } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import express, {
  type Express,
  type NextFunction,
  type Request,
  type RequestHandler,
  type Response,
} from 'express';
import type { Authenticator } from '../authenticator';
import { asyncApiDocument } from '../bus/asyncapi';
import type { BusDoor } from '../bus/door';
import type { CallBroker } from '../calls/broker';
import { consolePages } from '../console/pages';
import { FEED_ROUTE, serveFeed } from '../feed/event-stream';
import type { Feeds } from '../feed/feeds';
import { sendFailure, sendJson } from '../http/reply';
import { oauthRoutes } from '../oauth/routes';
import type { Sessions } from '../sign-in/sessions';
import { ssoRoutes } from '../sign-in/sso';
import type { FirstAnswers } from './first-answers';
import { openApiDocument } from './openapi';
import { serveOperations } from './operations';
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
export function createApp(
  context: ServiceContext,
  { authenticator, sessions }: { authenticator: Authenticator; sessions: Sessions },
  broker: CallBroker,
  feeds: Feeds,
  bus: BusDoor | undefined,
  firstAnswers: FirstAnswers,
): Express {
  const { log, settings } = context;
  const app = express().disable('x-powered-by').set('trust proxy', settings.proxyHops);

  app.use(refuseBadPath);
  app.post(WEBHOOK_PATH, takeWebhook(context));
  serveOperations(app, { context, authenticator, sessions, broker, bus, firstAnswers });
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
