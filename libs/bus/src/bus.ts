import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnectionImpl } from '@nats-io/nats-core/internal';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import type { RecordKind } from '@toolgate/contracts/common';
import type { Logger } from 'pino';
import { Backlog } from './calls/backlog';
import { Bodies, encodeBody, isTooLargeToInline } from './bodies/bodies';
import { CallStream } from './calls/call-stream';
import { Cancellations, type Cancellation } from './calls/cancellations';
import { ensureReaders } from './calls/durable-reader';
import { Marks } from './jetstream/marks';
import { inboxOf } from './permissions';
import { Publisher } from './jetstream/publisher';
import { ReadModels } from './settings/read-models';
import { Requests } from './requests/requests';
import type { Commit } from './settings/state';
import {
  cancelSubject,
  ensureStreams,
  stateSubject,
  type Nats,
  type Stop,
} from './jetstream/streams';
import { Trimmer } from './calls/trimmer';

export interface BusOptions {
  /** One address, or several with commas between. It may hold a user and password, or a token. */
  url: string;
  /** The text of a credentials file. */
  creds?: string;
  /** Copies of each stream that is missing. Without it, the streams are left to another process. */
  replicas?: number;
  name: string;
  log: Logger;
}

/** The client reads no credentials from an address. */
function loginFrom(url: string): { user?: string; pass?: string; token?: string } {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed?.username) return {};
  const user = decodeURIComponent(parsed.username);
  return parsed.password ? { user, pass: decodeURIComponent(parsed.password) } : { token: user };
}

/** Toolgate's one way to NATS. */
export class Bus {
  readonly backlog: Backlog;
  readonly bodies: Bodies;
  readonly calls: CallStream;
  readonly marks: Marks;
  readonly requests: Requests;
  isConnected = true;
  private readonly publisher: Publisher;

  private constructor(private readonly nats: Nats) {
    this.publisher = new Publisher(nats);
    this.backlog = new Backlog(nats);
    this.bodies = new Bodies(nats, this.publisher);
    this.calls = new CallStream(nats, this.publisher, this.bodies);
    this.marks = new Marks(nats);
    this.requests = new Requests(nats);
    void this.watchConnection();
  }

  static async connect({ url, creds, replicas, name, log }: BusOptions): Promise<Bus> {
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
    try {
      const manager = await jetstreamManager(connection);
      const client = jetstream(connection);
      const nats: Nats = { connection, manager, client, log, inbox, onReconnect: new Set() };
      if (replicas !== undefined) {
        await ensureStreams(nats, replicas);
        await ensureReaders(nats);
      }
      return new Bus(nats);
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  get serverVersion(): string {
    return this.nats.connection.info?.version ?? '';
  }

  /** They are empty until their first `confirm`. */
  readModels(kinds: RecordKind<unknown>[]): ReadModels {
    return new ReadModels(this.nats, this.requests, this.bodies, kinds);
  }

  /** Resolves once the cancellation is stored, so that a service that is down still hears of it. */
  async cancel(cancellation: Cancellation): Promise<void> {
    const { workspace, agent = '_runs' } = cancellation;
    await this.publisher.publish(cancelSubject(workspace, agent), JSON.stringify(cancellation));
  }

  /** Resolves once it has heard those that are stored, and goes on until it is stopped. */
  async followCancellations(
    onHeard?: (cancellation: Cancellation) => void,
  ): Promise<Cancellations> {
    const cancellations = new Cancellations(this.nats, onHeard);
    await cancellations.confirm().catch((error: unknown) => {
      cancellations.stop();
      throw error;
    });
    return cancellations;
  }

  trimmer(): Trimmer {
    return new Trimmer(this.nats);
  }

  async publishCommit(commit: Commit): Promise<void> {
    const text: string = JSON.stringify(commit);
    const body = isTooLargeToInline(text) ? await this.bodies.store(text) : text;
    await this.publisher.publish(stateSubject(commit.owner), encodeBody(body));
  }

  /** Tells every listener that is there now. A hint only: it is not stored, and may be lost. */
  broadcast(topic: string, message: unknown): void {
    this.nats.connection.publish(`toolgate.hint.${topic}`, JSON.stringify(message));
  }

  listen<Message>(topic: string, handle: (message: Message) => void): Stop {
    const subscription = this.nats.connection.subscribe(`toolgate.hint.${topic}`, {
      callback: (error, message) => {
        if (!error) handle(message.json<Message>());
      },
    });
    return () => subscription.unsubscribe();
  }

  async close(): Promise<void> {
    const { connection } = this.nats;
    if (this.isConnected) await connection.flush().catch(() => undefined);
    await connection.close();
  }

  private async watchConnection(): Promise<void> {
    for await (const { type } of this.nats.connection.status()) {
      if (type !== 'disconnect' && type !== 'reconnect') continue;
      this.isConnected = type === 'reconnect';
      this.nats.log.warn(this.isConnected ? 'Reconnected to NATS' : 'Lost the connection to NATS');
      this.publisher.failAll();
      this.failOpenRequests();
      if (this.isConnected) for (const resume of [...this.nats.onReconnect]) resume();
    }
    this.isConnected = false;
    this.publisher.failAll();
  }

  /**
   * The client drops what it could not send, and lets each such request wait out its time-out,
   * with all that queues behind it. It has no public way to end them.
   */
  private failOpenRequests(): void {
    (this.nats.connection as NatsConnectionImpl).protocol.muxSubscriptions.close();
  }
}
