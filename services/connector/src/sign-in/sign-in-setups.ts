import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { Sealer, ServiceContext } from '@toolgate/service';
import {
  Credentials,
  HttpClient,
  type IssuedOAuthGrant,
  type Place,
  type SignInPlan,
  type StoredSetup,
} from '../adapter';
import { SEALED_SETUPS, type SetupStore } from '../setups/setup-store';
import type { Vault } from '../vault/vault';
import type { OAuthGrant } from './grants';
import type { OAuthPeers, TokenSet } from './oauth';

/** A connection's set-up, with its adapter's plan for signing in. */
export interface SignInSetup {
  place: Place;
  sealedSetup: string;
  setup: StoredSetup;
  plan: SignInPlan;
}

/** Works out, from a connection's set-up, which app speaks to which OAuth server. */
export class SignInSetups {
  readonly sealer: Sealer;

  constructor(
    private readonly context: ServiceContext,
    readonly setups: SetupStore,
    private readonly vault: Vault,
  ) {
    this.sealer = setups.sealer;
  }

  async read(place: Place): Promise<SignInSetup> {
    const sealed = await this.context.records.get(SEALED_SETUPS, place.workspace, place.id);
    return this.open(place, found(sealed, `connection "${place.id}"`));
  }

  open(place: Place, sealedSetup: string): SignInSetup {
    const setup = this.setups.open(place, sealedSetup);
    const { adapter, fields } = this.setups.kindOf(setup);
    const plan = adapter.signIn?.(fields);
    if (plan) return { place, sealedSetup, setup, plan };
    throw new ToolgateError('conflict', {
      why: `The connection "${place.id}" has no sign-in.`,
      next_step: 'An owner can add `oauth` to its set-up.',
    });
  }

  async peersOf(
    { place, plan }: SignInSetup,
    { server, registered }: Pick<OAuthGrant, 'server' | 'registered'>,
  ): Promise<OAuthPeers> {
    if (registered) return { server, client: registered };
    const credentials = new Credentials(place.workspace, this.vault, []);
    const { hostname } = new URL(server.metadata.token_endpoint);
    const secret = plan.client_secret && (await credentials.fill(plan.client_secret, hostname));
    return { server, client: { id: plan.client_id as string, secret } };
  }

  /** Lets an adapter use a grant in its vendor's own way. */
  async withGrant<Result>(
    { place, setup }: SignInSetup,
    { client, tokens }: { client: OAuthPeers['client']; tokens: TokenSet },
    use: (grant: IssuedOAuthGrant) => Promise<Result>,
  ): Promise<Result> {
    const credentials = new Credentials(place.workspace, this.vault, [
      tokens.access,
      client.secret ?? '',
    ]);
    const clients: HttpClient[] = [];
    const http: IssuedOAuthGrant['http'] = (options) => {
      clients.push(new HttpClient(options, { publicOnly: !setup.isFromFile }, credentials));
      return clients.at(-1) as HttpClient;
    };
    try {
      return await use({
        accessToken: tokens.access,
        clientId: client.id,
        clientSecret: client.secret,
        http,
      });
    } finally {
      await Promise.all(clients.map((each) => each.close()));
    }
  }
}
