import {
  jetstream,
  jetstreamManager,
  type JetStreamClient,
  type JetStreamManager,
} from '@nats-io/jetstream';
import {
  connect,
  credsAuthenticator,
  RequestError,
  type NatsConnection,
} from '@nats-io/transport-node';
import type { Logger } from 'pino';

export interface ConnectionOptions {
  /** One address, or several with commas between. It may hold a user and password, or a token. */
  url: string;
  /** The text of a credentials file. */
  creds?: string;
  name: string;
  log: Logger;
  /** The server is this process's own: one node on loopback, which ends when the process does. */
  isEmbedded?: boolean;
}

/** The handles that every part of the bus works with. */
export interface Nats {
  connection: NatsConnection;
  client: JetStreamClient;
  manager: JetStreamManager;
  log: Logger;
  /** Replies to this process come under this subject, to which no other may listen. */
  inbox: string;
  isEmbedded: boolean;
  isConnected: boolean;
  /** Each is run when replies that are still awaited can no longer come. */
  onRepliesLost: Set<(error: Error) => void>;
  /** Each is run when the connection is back. */
  onReconnect: Set<() => void>;
}

export type Stop = () => void;

export const inboxOf = (name: string): string => `_INBOX.${name}`;

/** The client reads no credentials from an address. */
function loginFrom(url: string): { user?: string; pass?: string; token?: string } {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed?.username) return {};
  const user = decodeURIComponent(parsed.username);
  return parsed.password ? { user, pass: decodeURIComponent(parsed.password) } : { token: user };
}

/**
 * The client drops what it could not send, and lets each such request wait out its time-out, with
 * all that queues behind it. Wrapping `request` ends them at once, JetStream's among them.
 */
function failRequestsWhenLost({ connection, onRepliesLost }: Nats): void {
  const request = connection.request.bind(connection);
  connection.request = (...parameters) =>
    new Promise((resolve, reject) => {
      onRepliesLost.add(reject);
      void request(...parameters)
        .then(resolve, reject)
        .then(() => onRepliesLost.delete(reject));
    });
}

async function watchStatus(nats: Nats): Promise<void> {
  function loseReplies(): void {
    const error = new RequestError('The connection was lost.');
    for (const fail of nats.onRepliesLost) fail(error);
  }

  for await (const { type } of nats.connection.status()) {
    if (type !== 'disconnect' && type !== 'reconnect') continue;
    nats.isConnected = type === 'reconnect';
    nats.log.warn(nats.isConnected ? 'Reconnected to NATS' : 'Lost the connection to NATS');
    // On reconnecting too, since the client has dropped whatever was sent in between.
    loseReplies();
    if (nats.isConnected) for (const resume of [...nats.onReconnect]) resume();
  }
  nats.isConnected = false;
  loseReplies();
}

export async function connectNats(options: ConnectionOptions): Promise<Nats> {
  const { url, creds, name, log, isEmbedded = false } = options;
  const servers = url.split(',').map((server) => server.trim());
  const inbox = inboxOf(name);
  const connection = await connect({
    servers: servers.map((server) => server.replace(/\/\/.*@/, '//')),
    ...loginFrom(servers[0] as string),
    authenticator: creds === undefined ? undefined : credsAuthenticator(Buffer.from(creds)),
    // By itself, the client would go on in the clear if the server offered no TLS.
    tls: url.startsWith('tls:') ? {} : undefined,
    name,
    inboxPrefix: inbox,
    noAsyncTraces: true,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    pingInterval: 5000,
  });
  const manager = await jetstreamManager(connection).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  const nats: Nats = {
    connection,
    client: jetstream(connection),
    manager,
    log,
    inbox,
    isEmbedded,
    isConnected: true,
    onRepliesLost: new Set(),
    onReconnect: new Set(),
  };
  failRequestsWhenLost(nats);
  void watchStatus(nats);
  return nats;
}
