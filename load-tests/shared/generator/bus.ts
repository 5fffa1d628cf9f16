import { once } from 'node:events';
import type { Socket } from 'node:net';
import { credsAuthenticator } from '@nats-io/transport-node';
import type { BusCredentials } from '@toolgate/contracts/gateway';
import { rest, type Dialect, type Door } from './dialects';
import { textOf, type Reply } from './reply-parser';

const CRLF = '\r\n';

let lastInbox = 0;

export async function busCredentials({ port, headers }: Door): Promise<BusCredentials> {
  const request = { method: 'POST', headers, body: JSON.stringify({ feed: false }) };
  const response = await fetch(`http://127.0.0.1:${port}/v1/bus/credentials`, request);
  if (!response.ok) throw new Error(`No bus credentials: ${await response.text()}`);
  return (await response.json()) as BusCredentials;
}

export const portOf = ({ servers }: BusCredentials): number =>
  Number(new URL(servers[0] as string).port);

/** Signs a bare socket in to NATS, and gives the inbox to which it has subscribed. */
export async function signIn(socket: Socket, credentials: BusCredentials): Promise<string> {
  const next = async (): Promise<string> => String((await once(socket, 'data'))[0]);
  const { nonce } = JSON.parse((await next()).slice('INFO '.length)) as { nonce: string };
  const login = { verbose: false, ...credsAuthenticator(Buffer.from(credentials.creds))(nonce) };
  const inbox = `${credentials.inbox_prefix}.${++lastInbox}`;
  socket.write(`CONNECT ${JSON.stringify(login)}${CRLF}SUB ${inbox} 1${CRLF}PING${CRLF}`);
  const answer = await next();
  if (!answer.includes('PONG')) throw new Error(`NATS turned the connection down: ${answer}`);
  return inbox;
}

export function publication(subject: string, inbox: string, body: string): string {
  return `PUB ${subject} ${inbox} ${body.length}${CRLF}${body}${CRLF}`;
}

/** Passes over pings, which NATS lets go unanswered for longer than a run takes. */
function parseMessage(wire: string): Reply | undefined {
  const head = /^(?:MSG \S+ 1 (\d+)|-ERR.*)\r\n/m.exec(wire);
  if (head === null) return undefined;
  if (head[1] === undefined) throw new Error(`NATS answered ${head[0]}`);
  const start = head.index + head[0].length;
  const end = start + Number(head[1]);
  return wire.length < end + CRLF.length
    ? undefined
    : { status: 200, body: textOf(wire.slice(start, end)) };
}

export async function bus(door: Door): Promise<Dialect> {
  const credentials = await busCredentials(door);
  return {
    port: portOf(credentials),
    open: (socket) => signIn(socket, credentials),
    request: (_id, text, inbox = '') =>
      publication(
        credentials.subjects.call,
        inbox,
        JSON.stringify({ tool: door.tool, arguments: { text } }),
      ),
    parse: parseMessage,
    isEcho: rest(door).isEcho,
  };
}
