import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { z } from 'zod';

export const WEBHOOK_SECRET = `whsec_${Buffer.alloc(32, 'signing key').toString('base64')}`;
const SLACK_PATH = '/services/T000/B000/secretpath';
const MAIL_LOGIN = { user: 'mailer', pass: 'p@ss/word' };

interface Answer {
  status: number;
  body?: string;
  headers?: Record<string, string>;
}

export interface Post {
  at: number;
  id: unknown;
  body: string;
  status?: number;
}

/** `script` overrules the answer to a request that keeps the rules. With `hang`, there is none. */
async function startReceiver(
  path: string,
  judge: (request: IncomingMessage, body: string) => Answer,
) {
  const receiver = {
    url: '',
    posts: [] as Post[],
    script: undefined as ((post: Post) => Answer | 'hang' | undefined) | undefined,
    about: (word: string) => receiver.posts.filter(({ body }) => body.includes(word)),
    accepted: (word: string) => receiver.about(word).filter(({ status }) => status === 200),
    dropConnections: () => server.closeAllConnections(),
    stop: () => void server.close().closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const post: Post = { at: Date.now(), id: request.headers['webhook-id'], body };
    receiver.posts.push(post);
    const byRules = judge(request, body);
    const answer = (byRules.status === 200 && receiver.script?.(post)) || byRules;
    if (answer === 'hang') return;
    post.status = answer.status;
    response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  receiver.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
  return receiver;
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

const SlackText = z.string().min(1).max(3000);

export const SlackMessage = z.object({
  text: z.string().min(1),
  blocks: z
    .array(
      z.strictObject({
        type: z.literal('section'),
        text: z.union([
          z.strictObject({ type: z.literal('plain_text'), text: SlackText, emoji: z.boolean() }),
          z.strictObject({ type: z.literal('mrkdwn'), text: SlackText, verbatim: z.boolean() }),
        ]),
      }),
    )
    .max(50),
});

const isJsonPost = ({ method, headers }: IncomingMessage) =>
  method === 'POST' && headers['content-type'] === 'application/json';

/** An incoming webhook: Slack's limits on blocks, its errors, and one message a second. */
export function startSlack() {
  let lastAt = 0;
  return startReceiver(SLACK_PATH, (request, body) => {
    if (request.url !== SLACK_PATH) return { status: 404, body: 'no_service' };
    if (!isJsonPost(request) || !SlackMessage.safeParse(JSON.parse(body)).success) {
      return { status: 400, body: 'invalid_payload' };
    }
    if (Date.now() - lastAt < 1000) {
      return { status: 429, body: 'rate_limited', headers: { 'retry-after': '1' } };
    }
    lastAt = Date.now();
    return { status: 200, body: 'ok' };
  });
}

/** Verifies as the Standard Webhooks specification says, without the library that signs. */
export function startWebhookReceiver() {
  const key = Buffer.from(WEBHOOK_SECRET.replace('whsec_', ''), 'base64');
  return startReceiver('/hook?token=secrettoken', (request, body) => {
    const { 'webhook-id': id, 'webhook-timestamp': timestamp } = request.headers;
    const signature = createHmac('sha256', key)
      .update(`${id}.${timestamp}.${body}`)
      .digest('base64');
    const signatures = String(request.headers['webhook-signature']).split(' ');
    const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) < 300;
    const isValid = isFresh && signatures.includes(`v1,${signature}`) && !id?.includes('.');
    return { status: isValid && isJsonPost(request) ? 200 : 401 };
  });
}

/** A real SMTP server. Its certificate is its package's own, which nobody trusts. */
export async function startMailServer(options: SMTPServerOptions = {}) {
  const mailbox = {
    url: '',
    logins: 0,
    mails: [] as { to: string; source: string }[],
    /** The reply code with which a recipient is turned away, if it is. */
    refuse: undefined as ((address: string) => number | undefined) | undefined,
    recipientsOf: (word: string) =>
      mailbox.mails
        .filter(({ source }) => source.includes(word))
        .map(({ to }) => to)
        .sort(),
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
  const server = new SMTPServer({
    logger: false,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _, done) {
      mailbox.logins += 1;
      const isKnown = username === MAIL_LOGIN.user && password === MAIL_LOGIN.pass;
      done(isKnown ? null : new Error(`Wrong password ${password}`), { user: username });
    },
    onRcptTo({ address }, _, done) {
      const responseCode = mailbox.refuse?.(address);
      done(responseCode ? Object.assign(new Error('Not now'), { responseCode }) : null);
    },
    async onData(stream, { envelope }, done) {
      const source = (await text(stream)).replaceAll('=\r\n', '');
      mailbox.mails.push(...envelope.rcptTo.map(({ address }) => ({ to: address, source })));
      done();
    },
    ...options,
  }).on('error', () => undefined);
  const listener = server.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const login = `${MAIL_LOGIN.user}:${encodeURIComponent(MAIL_LOGIN.pass)}`;
  const { port } = listener.address() as AddressInfo;
  mailbox.url = `${options.secure ? 'smtps' : 'smtp'}://${login}@127.0.0.1:${port}`;
  return mailbox;
}

export type Mailbox = Awaited<ReturnType<typeof startMailServer>>;
