import { VISITOR } from '@toolgate/contracts/primitives';
import { beginSso, finishSso } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { Router } from 'express';
import { Cookie } from './cookies';
import { showFailures } from './page';
import type { Sessions } from './sessions';
import { sourceOf } from './throttle';

/** The way to a workspace's OpenID Connect provider, and back. */
export function ssoRoutes({ ask, log, settings }: ServiceContext, sessions: Sessions): Router {
  const { publicUrl } = settings;
  const flowCookie = new Cookie(publicUrl, 'sso');
  const router = Router();

  router.use('/sso', async (request, response, next) => {
    await sessions.throttle.take('visits', sourceOf(request));
    response.set('cache-control', 'no-store');
    next();
  });

  router.get('/sso/:workspace', async (request, response) => {
    const { return_to: wanted } = request.query;
    // It is put after the public URL, so any path stays on this site.
    const return_to = typeof wanted === 'string' && wanted.startsWith('/') ? wanted : '/';
    const { url, flow } = await ask(beginSso, VISITOR, { ...request.params, return_to });
    flowCookie.set(response, flow);
    response.redirect(303, url);
  });

  router.get('/sso/:workspace/callback', async (request, response) => {
    const flow = flowCookie.read(request) ?? '';
    const query = new URL(request.url, publicUrl).search.slice(1);
    flowCookie.clear(response);
    const opened = await ask(finishSso, VISITOR, { ...request.params, flow, query });
    sessions.adopt(opened, response);
    response.redirect(303, publicUrl + opened.return_to);
  });

  return router.use('/sso', showFailures(log, `${publicUrl}/`));
}
