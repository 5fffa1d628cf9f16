import {
  credsAuthenticator,
  type ConnectionOptions,
  type NatsConnection,
} from '@nats-io/nats-core';
import {
  ACCEPT_PARTS_HEADER,
  BUS_REQUESTS,
  HEADER_ROOM_BYTES,
  type BusRequestName,
} from '@toolgate/contracts/api';
import { ERRORS, ToolgateError } from '@toolgate/contracts/errors';
import type { BusCredentials, FeedMessage, FeedRequest } from '@toolgate/contracts/gateway';
import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { endpointOf } from '../operations';
import { isOutage } from '../retry';
import {
  errorIn,
  NotSentError,
  patienceFor,
  type Reply,
  type Request,
  type Transport,
} from '../transport';
import { BusConnection } from './connection';

export interface BusOptions {
  /** How long each set of credentials lasts: 900 by default, and at most. */
  lifetimeSeconds?: number;
  /** For NATS's own client, such as `tls`. */
  connection?: ConnectionOptions;
}

export type Dial = (
  credentials: BusCredentials,
  options: ConnectionOptions,
) => Promise<NatsConnection>;

/** Longer than any request takes, so that none is cut off as its credentials expire. */
const RENEW_AHEAD_MS = 2 * MINUTE_MS;
const LIFETIME_SECONDS = 900;

const SUBJECT_KEYS = new Map<string, BusRequestName>(
  Object.entries(BUS_REQUESTS).map(([key, name]) => [name, key as BusRequestName]),
);

const toBytes = (text: string): Uint8Array => new TextEncoder().encode(text);

/** The status that REST would have given. Calls and checks hold an `error` without having failed. */
function statusOf(name: string, body: JsonObject): number {
  const hasFailed = name === BUS_REQUESTS.call || Object.keys(body).length === 1;
  const code = hasFailed ? errorIn(body)?.problem.code : undefined;
  return code === undefined ? 200 : (ERRORS[code]?.status ?? 500);
}

/** Connects on first use, and again with new credentials before they expire or once it is cut off. */
export class NatsTransport implements Transport {
  private current?: { opening: Promise<BusConnection>; renewAt: number };
  private readonly connections = new Set<NatsConnection>();

  constructor(
    private readonly http: Transport,
    private readonly dial: Dial,
    private readonly options: BusOptions,
  ) {}

  /** What the bus has no subject or no room for goes over HTTP. */
  async send(request: Request): Promise<Reply> {
    const { endpoint, input, signal } = request;
    const key = SUBJECT_KEYS.get(endpoint.name);
    if (key === undefined) return this.http.send(request);
    const bus = await this.connected();
    const data = toBytes(stringifyExact(input));
    const maxBytes = bus.connection.info?.max_payload ?? 0;
    if (data.length + HEADER_ROOM_BYTES > maxBytes) return this.http.send(request);

    const timeout = AbortSignal.timeout(patienceFor(endpoint));
    const exchange = {
      subject: bus.credentials.subjects[key],
      data,
      headers: { ...request.headers, [ACCEPT_PARTS_HEADER]: 'true' },
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    };
    const body = await bus.exchange(exchange, (text) => parseExact(text) as JsonObject);
    return { status: statusOf(endpoint.name, body), body };
  }

  async follow(
    wishes: FeedRequest,
    take: (message: FeedMessage) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const bus = await this.connected();
    const data = toBytes(JSON.stringify(wishes));
    await bus.exchange({ subject: bus.credentials.subjects.subscribe, data, signal }, (text) => {
      const message = parseExact(text) as FeedMessage;
      const error = errorIn(message);
      if (error) throw error;
      take(message);
    });
  }

  async close(): Promise<void> {
    await this.current?.opening.catch(() => undefined);
    this.current = undefined;
    await Promise.all([...this.connections].map((connection) => connection.close()));
  }

  /** A replaced connection finishes its open requests, until NATS closes it. */
  private connected(): Promise<BusConnection> {
    if (this.current && Date.now() < this.current.renewAt) return this.current.opening;
    const { lifetimeSeconds = LIFETIME_SECONDS } = this.options;
    const lifetimeMs = lifetimeSeconds * SECOND_MS;
    const renewAt = Date.now() + lifetimeMs - Math.min(RENEW_AHEAD_MS, lifetimeMs / 2);
    const current = { opening: this.open(lifetimeSeconds), renewAt };
    const retire = (): void => void (current.renewAt = 0);
    current.opening.then(({ connection }) => connection.closed()).then(retire, retire);
    this.current = current;
    return current.opening;
  }

  private async open(lifetime_seconds: number): Promise<BusConnection> {
    try {
      const credentials = await this.fetchCredentials(lifetime_seconds);
      const connection = await this.dial(credentials, {
        pingInterval: 10 * SECOND_MS,
        ...this.options.connection,
        authenticator: credsAuthenticator(toBytes(credentials.creds)),
        // A restarted Toolgate may have other servers and keys, so each connection asks anew.
        reconnect: false,
      });
      this.connections.add(connection);
      void connection.closed().then(() => this.connections.delete(connection));
      return new BusConnection(connection, credentials);
    } catch (error) {
      if (error instanceof NotSentError) throw error;
      if (error instanceof ToolgateError && !isOutage(error)) throw error;
      throw new NotSentError(`Toolgate’s bus cannot be reached (${(error as Error).message}).`);
    }
  }

  private async fetchCredentials(lifetime_seconds: number): Promise<BusCredentials> {
    const endpoint = endpointOf('bus.credentials');
    const input = { lifetime_seconds, feed: false };
    const { body } = await this.http.send({ endpoint, input, headers: {} });
    const error = errorIn(body);
    if (error) throw error;
    return body as BusCredentials;
  }
}
