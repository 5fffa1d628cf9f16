import type { IncomingMessage, Server } from 'node:http';
import type { Subscription } from '@nats-io/transport-node';
import { randomHex } from '@toolgate/bus';
import { parseInput, ToolgateError } from '@toolgate/contracts/errors';
import { createBusCredentials, type BusCredentials } from '@toolgate/contracts/gateway';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { waitAtMost, type BusClientSettings, type ServiceContext } from '@toolgate/service';
import type { Authenticator } from '../authenticator';
import type { CallBroker } from '../calls/broker';
import type { Feeds } from '../feed/feeds';
import { ClientAccount } from './account';
import { BusFeeds } from './bus-feeds';
import { countIssue, handleOf, CredentialHandles } from './credential-handles';
import { ClientPublisher } from './client-publisher';
import { BusRequests } from './requests';
import { IN, inboxPrefixOf, subjectsOf } from './subjects';
import { WebSocketRelay, webSocketUrl } from './websocket';

export function busIsOff(): ToolgateError {
  return new ToolgateError('not_available', {
    why: 'This Toolgate uses an outside NATS, and NATS_CLIENTS_SIGNING_KEY and NATS_PUBLIC_URLS are not set.',
    next_step: 'Use HTTP, or ask the operator to set both, as docs/client.md describes.',
  });
}

export interface GatewayParts {
  context: ServiceContext;
  authenticator: Authenticator;
  broker: CallBroker;
  feeds: Feeds;
}

/** The door of clients that speak NATS. */
export class BusDoor {
  private readonly handles: CredentialHandles;
  private readonly feeds: BusFeeds;
  private readonly requests: BusRequests;
  private readonly intake: Subscription;
  private relay?: WebSocketRelay;

  private constructor(
    private readonly parts: GatewayParts,
    private readonly settings: BusClientSettings,
    private readonly account: ClientAccount,
    private readonly publisher: ClientPublisher,
  ) {
    const { context, authenticator, broker, feeds } = parts;
    this.handles = new CredentialHandles(context, authenticator);
    this.feeds = new BusFeeds(feeds, this.handles, publisher);
    this.requests = new BusRequests(context, broker, this.handles, publisher, this.feeds);
    this.intake = publisher.connection.subscribe(`${IN}.>`, {
      queue: 'gateway',
      callback: (err, message) => {
        if (err) context.log.error({ err }, 'Cannot serve bus clients');
        else void this.requests.take(message);
      },
    });
  }

  /** Gives nothing unless a NATS account for outside clients is configured. */
  static async open(parts: GatewayParts): Promise<BusDoor | undefined> {
    const { busClients, natsUrl } = parts.context.settings;
    if (busClients === undefined) return undefined;
    const account = new ClientAccount(busClients);
    const connection = await account.connectAsGateway(natsUrl);
    const door = new BusDoor(parts, busClients, account, new ClientPublisher(connection));
    parts.context.onStop(() => door.close());
    await connection.flush();
    return door;
  }

  relayWebSockets(server: Server): void {
    const { websocketUrl } = this.settings;
    if (websocketUrl) this.relay = new WebSocketRelay(server, websocketUrl, this.handles);
  }

  async issueCredentials(request: IncomingMessage, input: unknown): Promise<BusCredentials> {
    const { lifetime_seconds, feed } = parseInput(createBusCredentials.input, input);
    const handle = handleOf(this.parts.authenticator.hashOf(request));
    const { caller, state } = await this.handles.identify(handle);
    const now = Date.now();
    countIssue(state, now);

    const session = `${handle}.${randomHex(12)}`;
    const subjects = subjectsOf(session);
    const expiresAt = (Math.floor(now / SECOND_MS) + lifetime_seconds) * SECOND_MS;
    const creds = await this.account.credsFor(session, expiresAt);
    if (feed && caller.kind === 'person') {
      void this.feeds.standBy(handle, subjects.approvals, expiresAt);
    }
    if (feed && caller.kind === 'agent') {
      void this.feeds.standBy(handle, subjects.events, expiresAt, String(now));
    }
    return {
      servers: this.settings.publicUrls,
      websocket_url: this.relay && webSocketUrl(this.parts.context.settings.publicUrl, handle),
      creds,
      inbox_prefix: inboxPrefixOf(session),
      subjects,
      expires_at: new Date(expiresAt).toISOString(),
    };
  }

  /** New requests go to the other gateways, while those that are open are still answered. */
  async stopTaking(): Promise<void> {
    await waitAtMost(
      SECOND_MS,
      this.intake.drain().catch(() => undefined),
    );
    this.relay?.close();
  }

  private async close(): Promise<void> {
    const { connection } = this.publisher;
    this.requests.abandonAll();
    await waitAtMost(
      SECOND_MS,
      connection.flush().catch(() => undefined),
    );
    await connection.close();
  }
}
