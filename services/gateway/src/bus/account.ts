import { encodeUser, fmtCreds, fromSeed, type KeyPair, type User } from '@nats-io/jwt';
import { connect, credsAuthenticator, type NatsConnection } from '@nats-io/transport-node';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { asSigner, newUser } from '@toolgate/servers';
import { StartError, type BusClientSettings } from '@toolgate/service';
import { GONE, IN, OUT } from './subjects';

const MAX_SUBSCRIPTIONS = 10_000;

/** The NATS account of outside clients. It has no JetStream, and shares no subject with another. */
export class ClientAccount {
  private signer?: KeyPair;

  constructor(private readonly settings: BusClientSettings) {}

  credsFor(session: string, expiresAt: number): Promise<string> {
    const limits = {
      pub: { allow: [`${IN}.${session}.>`] },
      sub: { allow: [`${OUT}.${session}.>`] },
      subs: MAX_SUBSCRIPTIONS,
    };
    return this.sign('client', limits, expiresAt / SECOND_MS);
  }

  async connectAsGateway(natsUrl: string): Promise<NatsConnection> {
    const limits = { pub: { allow: [`${OUT}.>`] }, sub: { allow: [`${IN}.>`, `${GONE}.>`] } };
    try {
      return await connect({
        servers: natsUrl.split(',').map((server) => server.trim()),
        authenticator: credsAuthenticator(Buffer.from(await this.sign('gateway', limits))),
        tls: natsUrl.startsWith('tls:') ? {} : undefined,
        name: 'gateway',
        maxReconnectAttempts: -1,
        reconnectTimeWait: 250,
        pingInterval: 5000,
      });
    } catch (error) {
      throw new StartError(
        `The gateway cannot join the NATS account of bus clients (${(error as Error).message}). ` +
          'Check NATS_CLIENTS_SIGNING_KEY and NATS_CLIENTS_ACCOUNT.',
      );
    }
  }

  private async sign(name: string, limits: Partial<User>, exp?: number): Promise<string> {
    const { signingKey, account } = this.settings;
    const signer = (this.signer ??= asSigner(fromSeed(Buffer.from(signingKey))));
    const user = newUser();
    const options = { exp, signer: account === undefined ? undefined : signer };
    const token = await encodeUser(name, user, account ?? signer, limits, options);
    return Buffer.from(fmtCreds(token, user)).toString();
  }
}
