import { randomBytes } from 'node:crypto';
import { problemOf } from '@toolgate/bus';
import {
  clientMetadata,
  continueSignIn,
  describeSignIn,
  finishSignIn,
  SIGN_IN_MINUTES,
  SIGN_IN_OUTCOME_COOKIE,
  SIGN_IN_RETURN_PATH,
  type SignInOutcome,
} from '@toolgate/contracts/connector';
import { ERRORS, ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS, SYSTEM } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { Router, type NextFunction, type Request, type Response } from 'express';
import { Cookie } from '../sign-in/cookies';
import { html, page, PROTECTIVE_HEADERS, sendPage, type Markup } from '../sign-in/page';

/** So that both sentences fit in a cookie, in any script. */
const OUTCOME_LENGTH = 200;

const CONTINUE_FORM = html`<form method="post"><button class="primary">Continue</button></form>`;

function notice(title: string, paragraphs: string[], form?: Markup): string {
  return page(title, html`${paragraphs.map((text) => html`<p>${text}</p>`)}${form}`);
}

/** The pages that a browser passes through on its way to a vendor's sign-in and back. */
export function signInPages({ ask, log, models, settings }: ServiceContext): Router {
  const { origin, protocol } = new URL(settings.publicUrl);
  const secure = protocol === 'https:';
  const browserCookie = new Cookie(settings.publicUrl, 'browser');
  const consoleCookie = new Cookie(settings.publicUrl, 'from_console');
  const isFromConsole = (request: Request): boolean => consoleCookie.read(request) === 'yes';

  /** The outcome goes in a cookie, since anybody could write one into a link. */
  function backToConsole(response: Response, outcome: SignInOutcome): void {
    const brief = { sameSite: 'lax', secure, maxAge: MINUTE_MS } as const;
    consoleCookie.clear(response);
    response.cookie(SIGN_IN_OUTCOME_COOKIE, JSON.stringify(outcome), brief);
    response.redirect(303, settings.publicUrl + SIGN_IN_RETURN_PATH);
  }

  const router = Router();
  router.use((_request, response, next) => {
    response.set(PROTECTIVE_HEADERS);
    next();
  });
  router.get('/client.json', (_request, response) => {
    response.json(clientMetadata(settings.publicUrl));
  });

  // A GET does not use the link up, so a chat's link preview cannot spoil it.
  router.get('/start/:ticket', async ({ params }, response) => {
    const { purpose } = await ask(describeSignIn, SYSTEM, params);
    const warning =
      'Continue only if you are that person. If somebody sent you this link, close it.';
    sendPage(response, 200, notice('Sign in through Toolgate', [purpose, warning], CONTINUE_FORM));
  });

  router.post('/start/:ticket', async (request, response) => {
    if ((request.headers.origin ?? origin) !== origin) {
      const why = 'Another site tried to continue this sign-in for you.';
      throw new ToolgateError('forbidden', { why, next_step: 'Close this page.' });
    }
    const browser = browserCookie.read(request) || randomBytes(32).toString('hex');
    const { url } = await ask(continueSignIn, SYSTEM, { ticket: request.params.ticket, browser });
    const expires = new Date(Date.now() + SIGN_IN_MINUTES * MINUTE_MS);
    browserCookie.set(response, browser, expires);
    // The console continues by script, as its person has just asked for this very sign-in.
    if (request.accepts(['html', 'json']) === 'json') {
      consoleCookie.set(response, 'yes', expires);
      response.json({ url });
    } else {
      consoleCookie.clear(response);
      response.redirect(303, url);
    }
  });

  router.get('/callback', async (request, response) => {
    const query = new URL(request.originalUrl, origin).search;
    const browser = browserCookie.read(request) ?? '';
    const signIn = await ask(finishSignIn, SYSTEM, { query, browser });
    await models.confirm();
    if (isFromConsole(request)) {
      return backToConsole(response, { account_name: signIn.account_name });
    }
    const linked = `The connection ${signIn.connection} has this account: ${signIn.account_name}.`;
    sendPage(response, 200, notice('Signed in', [linked, 'You can close this page.']));
  });

  router.use((err: unknown, request: Request, response: Response, _next: NextFunction) => {
    const { code, why, next_step } = problemOf(err);
    if (code === 'internal') log.error({ err }, 'A sign-in failed');
    if (request.path === '/callback' && isFromConsole(request)) {
      const cut = (text: string): string => text.slice(0, OUTCOME_LENGTH);
      return backToConsole(response, { why: cut(why), next_step: cut(next_step) });
    }
    sendPage(response, ERRORS[code].status, notice('Not signed in', [why, next_step]));
  });
  return router;
}
