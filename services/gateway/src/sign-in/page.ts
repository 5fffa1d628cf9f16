import { hash } from 'node:crypto';
import { problemOf } from '@toolgate/bus';
import { ERRORS, type Problem } from '@toolgate/contracts/errors';
import escapeHtml from 'escape-html';
import type { ErrorRequestHandler, Response } from 'express';
import type { Logger } from 'pino';
import { STYLE } from './page-style';

/** Markup that is safe as it stands. Only `html` makes any. */
class Markup {
  constructor(readonly text: string) {}
}
export type { Markup };

type Part = Markup | string | false | undefined | Part[];

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join('');
  return part instanceof Markup ? part.text : escapeHtml(part || '');
}

/** Whatever is put in stays text, unless it is markup already. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...parts.map(render)));
}

// There is no form-action: browsers hold it against each redirect that follows a form, and those
// lead through the client's or the provider's own pages.
const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const PROTECTIVE_HEADERS = {
  'content-security-policy': POLICY,
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

export const PAGE_HEADERS = { 'content-type': 'text/html; charset=utf-8', ...PROTECTIVE_HEADERS };

export function page(title: string, content: Markup): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Toolgate</title>
        ${new Markup(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <p class="brand">Toolgate</p>
          <div class="card">
            <h1>${title}</h1>
            ${content}
          </div>
        </main>
      </body>
    </html>`.text;
}

export function failurePage(
  { why, next_step }: Pick<Problem, 'why' | 'next_step'>,
  signInUrl?: string,
): string {
  return page(
    'That did not work',
    html`<p>${why}</p>
      <p class="quiet">${next_step}</p>
      ${signInUrl && html`<p><a href="${signInUrl}">Back to sign-in</a></p>`}`,
  );
}

export function sendPage(response: Response, status: number, text: string): void {
  response.status(status).set(PAGE_HEADERS).end(text);
}

/** For routes that a browser is sent to, where JSON would leave the person stranded. */
export function showFailures(log: Logger, signInUrl?: string): ErrorRequestHandler {
  return (err: unknown, _request, response, _next) => {
    const problem = problemOf(err);
    if (problem.code === 'internal') log.error({ err }, 'A sign-in page failed');
    sendPage(response, ERRORS[problem.code].status, failurePage(problem, signInUrl));
  };
}
