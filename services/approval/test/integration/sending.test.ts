import { DAY_MS, HOUR_MS } from '@toolgate/contracts/primitives';
import fc from 'fast-check';
import { testMessage } from '../../src/notification/message';
import { nextAttempt, retryAfter } from '@toolgate/http';
import { sendEmail } from '../../src/notification/send/email';
import { send } from '../../src/notification/send/send';
import { slackPayload } from '../../src/notification/send/slack';
import { SlackMessage, startMailServer, startSlack, type Mailbox } from './receivers';

const message = testMessage('acme', 'channel', 0);
const outgoing = { id: 'msg_1', message, email: 'boss@example.com' };
const from = 'toolgate@example.com';
const { signal } = new AbortController();

describe('e-mail', () => {
  let mail: Mailbox;
  afterEach(() => mail.stop());

  const PLAIN = { disabledCommands: ['STARTTLS'], allowInsecureAuth: true };
  const sendOptions = { isGuarded: false, signal };

  test.each([
    ['no TLS', PLAIN],
    ['STARTTLS with an untrusted certificate', {}],
    ['TLS with an untrusted certificate', { secure: true }],
  ])('gives a password over %s to this machine alone', async (_, options) => {
    mail = await startMailServer(options);
    const channel = { url: mail.url, from };
    const elsewhere = await sendEmail(channel, outgoing, sendOptions, () => false);
    expect(elsewhere?.why).toMatch(/TLS|certificate/);
    expect(mail.logins).toBe(0);
    expect(await sendEmail(channel, outgoing, sendOptions)).toBeUndefined();
    expect(mail.mails).toHaveLength(1);
  });

  test('reports a wrong password without what the server says of it', async () => {
    mail = await startMailServer(PLAIN);
    const url = mail.url.replace(/:p[^:]*@/, ':wrong@');
    expect(await sendEmail({ url, from }, outgoing, sendOptions)).toEqual({
      why: 'The mail server refused the user name or password (535).',
      isPermanent: true,
    });
  });

  test('keeps a title from adding headers', async () => {
    mail = await startMailServer(PLAIN);
    const title = 'Hello\r\nBcc: other@example.com';
    await sendEmail(
      { url: mail.url, from },
      { ...outgoing, message: { ...message, title } },
      sendOptions,
    );
    expect(mail.mails).toMatchObject([{ to: outgoing.email }]);
    expect(mail.mails[0]?.source).not.toMatch(/^Bcc:/m);
  });

  test('gives up on a server that never greets', async () => {
    const giveUp = new AbortController();
    mail = await startMailServer({ onConnect: () => giveUp.abort() });
    const channel = { id: 'mail', kind: 'email', url: mail.url, from } as const;
    expect(await send({ channel, isGuarded: false }, outgoing, giveUp.signal)).toEqual({
      why: 'The server did not answer in time.',
    });
  });

  test('and Slack from the API are checked again when they are sent', async () => {
    mail = await startMailServer(PLAIN);
    const slack = await startSlack();
    const failures = await Promise.all(
      [
        { id: 'mail', kind: 'email', url: mail.url, from } as const,
        { id: 'slack', kind: 'slack', url: slack.url.replace('http:', 'https:') } as const,
      ].map((channel) => send({ channel, isGuarded: true }, outgoing, signal)),
    );
    slack.stop();
    const refusal = { why: '127.0.0.1 is not on the public internet.', isPermanent: true };
    expect(failures).toEqual([refusal, refusal]);
  });
});

test('any text makes a Slack message that is within its limits and holds no markup', () => {
  const unit = fc.constantFrom('<!channel>', '&', '>', '*', '😀', 'x'.repeat(499));
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 60, size: 'max' }), (text) => {
      const payload = SlackMessage.parse(
        slackPayload({ ...message, title: text, paragraphs: [text] }),
      );
      for (const shown of [payload, ...payload.blocks.map((block) => block.text)]) {
        expect(shown.text).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)|\p{Surrogate}/u);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe('a retry', () => {
  test.each([
    ['120', 120_000],
    ['Thu, 01 Jan 1970 00:01:00 GMT', 60_000],
    ['9'.repeat(400), DAY_MS],
    ['0', undefined],
    ['soon', undefined],
    [undefined, undefined],
  ])('reads Retry-After (%#)', (header, at) => {
    expect(retryAfter(header, 0)).toBe(at);
  });

  test('backs off from a second to an hour, and ends within a day', () => {
    const pauses = [];
    for (let now = 0, attempts = 0; ; attempts += 1) {
      const at = nextAttempt({ why: '' }, { since: 0, attempts }, now, 0);
      if (at === undefined) break;
      pauses.push(at - now);
      now = at;
    }
    expect(pauses.slice(0, 3)).toEqual([1000, 3000, 9000]);
    expect(Math.max(...pauses)).toBe(HOUR_MS);
    expect(Math.ceil(pauses.reduce((sum, pause) => sum + pause) / HOUR_MS)).toBe(24);
  });
});
