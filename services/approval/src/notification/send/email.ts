import { once } from 'node:events';
import { connect } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import {
  assertPublicHost,
  isLoopbackHost,
  publicLookup,
  type Failure,
  type SendOptions,
} from '@toolgate/http';
import type { NodemailerError, SendMailOptions } from 'nodemailer';
import type { OutgoingMessage } from '../message';

const SUBMISSION_PORT = 587;
const SUBMISSION_TLS_PORT = 465;

const FAULTS: Record<string, string> = {
  EAUTH: 'The mail server refused the user name or password',
  EENVELOPE: 'The mail server refused the sender or the recipient',
  EMESSAGE: 'The mail server refused the message',
  ETLS: 'The mail server did not set up TLS',
  ESOCKET: 'The connection to the mail server broke, or its certificate is not valid',
};

function compose(from: string, { id, message, email }: OutgoingMessage): SendMailOptions {
  const { title, paragraphs, url } = message;
  return {
    from: { name: 'Toolgate', address: from },
    to: email,
    subject: title,
    text: [...paragraphs, ...(url === undefined ? [] : [`Review it: ${url}`])].join('\n\n'),
    messageId: `<${id}@${from.split('@')[1]}>`,
    // Keeps out-of-office replies away (RFC 3834).
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}

function failureOf({ code = 'unknown', responseCode }: NodemailerError): Failure {
  const fault = FAULTS[code] ?? 'The mail server did not take the message';
  return { why: `${fault} (${responseCode ?? code}).`, isPermanent: (responseCode ?? 0) >= 500 };
}

/** The address is taken apart here, since nodemailer would read options of any kind from it. */
export async function sendEmail(
  channel: { url: string; from: string },
  outgoing: OutgoingMessage,
  { isGuarded, signal }: SendOptions,
  isOnThisMachine: (address: string) => boolean = isLoopbackHost,
): Promise<Failure | undefined> {
  const url = new URL(channel.url);
  const host = urlToHttpOptions(url).hostname as string;
  const secure = url.protocol === 'smtps:';
  const port = Number(url.port) || (secure ? SUBMISSION_TLS_PORT : SUBMISSION_PORT);
  const login = { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) };
  const auth = login.user || login.pass ? login : undefined;

  if (isGuarded) assertPublicHost(host);
  const { createTransport } = await import('nodemailer');
  const connection = connect({
    host,
    port,
    signal,
    lookup: isGuarded ? publicLookup() : undefined,
  });
  // Nodemailer reports faults, but starts to listen for them a little after it gets the socket.
  connection.on('error', () => undefined);
  try {
    await once(connection, 'connect');
    const leavesMachine = !isOnThisMachine(connection.remoteAddress ?? '');
    const requireTLS = leavesMachine && (isGuarded || auth !== undefined);
    // A mail server on this machine usually has a certificate of its own making.
    const tls = { rejectUnauthorized: leavesMachine };
    return await createTransport({ connection, host, port, secure, auth, requireTLS, tls })
      .sendMail({ ...compose(channel.from, outgoing), signal })
      .then(
        () => undefined,
        (error: NodemailerError) => {
          signal.throwIfAborted();
          return failureOf(error);
        },
      );
  } finally {
    connection.destroy();
  }
}
