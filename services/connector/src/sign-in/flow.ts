import {
  SHARED_ACCOUNT,
  SIGN_IN_PATH,
  signInCallbackUrl,
  signInId,
  type beginSignIn,
  type SignInView,
} from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { OutputOf } from '@toolgate/contracts/operation';
import { PEOPLE, RESETS } from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import { generateRandomCodeVerifier, generateRandomState } from 'oauth4webapi';
import type { Place } from '../adapter';
import { SEALED_SETUPS } from '../setups/setup-store';
import type { Attempt, Attempts } from './attempts';
import { discover, fixedServer, guardFor, type OAuthServer } from './discovery';
import { ISSUERS, storeGrant } from './grants';
import { authorizationUrl, codeIn, GrantRefused, requestTokens } from './oauth';
import { needsOwnApp, register } from './registration';
import type { SignInSetup, SignInSetups } from './sign-in-setups';
import { signInFailed } from './vendor-fetch';

const MAX_NAME_LENGTH = 200;

/** The two halves of a sign-in, between which the person is at the vendor. */
export class Flow {
  constructor(
    private readonly context: ServiceContext,
    private readonly signInSetups: SignInSetups,
    private readonly attempts: Attempts,
  ) {}

  async begin(
    place: Place,
    person: string,
    account: string,
  ): Promise<OutputOf<typeof beginSignIn>> {
    const { publicUrl } = this.context.settings;
    const signInSetup = await this.signInSetups.read(place);
    const { setup, plan } = signInSetup;
    const server = await this.serverOf(signInSetup);
    const registered = plan.client_id === undefined ? await register(server, publicUrl) : undefined;
    const peers = await this.signInSetups.peersOf(signInSetup, { server, registered });

    const keys = { ticket: generateRandomState(), state: generateRandomState() };
    const verifier = generateRandomCodeVerifier();
    const redirectUri = signInCallbackUrl(publicUrl);
    const url = await authorizationUrl(peers, {
      redirectUri,
      state: keys.state,
      verifier,
      scopes: plan.scopes,
    });
    const { workspace, id: connection } = place;
    const users =
      account === SHARED_ACCOUNT ? 'everybody who may use it' : `the agents of ${person}`;
    const purpose =
      `${person}, of the workspace ${workspace}, asks to sign in to the connection ${connection} ` +
      `at ${new URL(url).host}. The account that you choose there will be used by ${users}.`;
    const reset = this.context.models.get(RESETS, workspace, person)?.id;
    const who = { workspace, connection, person, account, reset, purpose };
    const attempt = {
      ...who,
      terms: this.signInSetups.setups.signInTerms(setup),
      server,
      registered,
      verifier,
      url,
    };
    const expiry = await this.attempts.begin(attempt, keys);
    return {
      url: `${publicUrl}${SIGN_IN_PATH}/start/${keys.ticket}`,
      expires_at: expiry.toISOString(),
    };
  }

  async finish(
    query: URLSearchParams,
    browser: string,
  ): Promise<{ workspace: string; signIn: SignInView }> {
    const attempt = await this.attempts.take(query.get('state') ?? '', browser);
    const { workspace, connection, account, person } = attempt;
    try {
      return { workspace, signIn: await this.link(attempt, query) };
    } catch (thrown) {
      const error = thrown instanceof GrantRefused ? signInFailed(thrown.message) : thrown;
      if (!(error instanceof ToolgateError)) throw error;
      const note = {
        action: 'sign_in.failed',
        target: signInId(connection, account),
        after: { failure: error.message },
      };
      await this.context.records.change({ kind: 'person', id: person }, async (change) =>
        change.note(workspace, note),
      );
      throw error;
    }
  }

  private async serverOf({ place, setup, plan }: SignInSetup): Promise<OAuthServer> {
    const { records, settings } = this.context;
    if (typeof plan.server !== 'string') {
      if (plan.client_id !== undefined) return fixedServer(plan.server, !setup.isFromFile);
      throw needsOwnApp(
        'This vendor signs in only through an app of your own.',
        settings.publicUrl,
      );
    }
    const server = await discover(plan.server, await guardFor(plan.server, setup.isFromFile));
    const known = await records.get(ISSUERS, place.workspace, place.id);
    if (known === undefined || known === server.metadata.issuer) return server;
    throw new ToolgateError('conflict', {
      why: `The server now names another OAuth server than ${known}, where your app is registered.`,
      next_step: 'If the vendor has moved, an owner gives the connection the new app’s client_id.',
    });
  }

  private async link(attempt: Attempt, query: URLSearchParams): Promise<SignInView> {
    const { context, signInSetups } = this;
    const { workspace, connection, account, person, server, registered } = attempt;
    const place = { workspace, id: connection };
    const actor = { kind: 'person', id: person } as const;
    await this.assertStillWanted(context.records, attempt);
    const signInSetup = await signInSetups.read(place);
    const peers = await signInSetups.peersOf(signInSetup, attempt);
    const { tokens, accountName } = await requestTokens(peers, {
      grant_type: 'authorization_code',
      code: codeIn(query, peers),
      code_verifier: attempt.verifier,
      redirect_uri: signInCallbackUrl(context.settings.publicUrl),
    });
    const { plan } = signInSetup;
    const named = await signInSetups
      .withGrant(signInSetup, { ...peers, tokens }, async (grant) => plan.nameAccount?.(grant))
      .catch(() => undefined);

    const signIn: SignInView = {
      connection,
      account,
      account_name: (named ?? accountName ?? `linked by ${person}`)
        .replace(/\p{C}/gu, '')
        .slice(0, MAX_NAME_LENGTH),
      status: 'active',
      linked_by: person,
      linked_at: new Date().toISOString(),
    };
    // Tokens that these replace are not revoked, since many vendors would end the new ones with them.
    await context.records.change(actor, async (change) => {
      await this.assertStillWanted(change, attempt);
      await storeGrant(change, signInSetups.sealer, workspace, {
        signIn,
        grant: { server, registered, tokens },
      });
      if (!registered) await change.set(ISSUERS, place, server.metadata.issuer);
      change.note(workspace, {
        action: 'sign_in.linked',
        target: signInId(connection, account),
        after: signIn,
      });
    });
    return signIn;
  }

  private async assertStillWanted(reader: Pick<Change, 'get'>, attempt: Attempt): Promise<void> {
    const { workspace, connection: id, person } = attempt;
    const sealed = await reader.get(SEALED_SETUPS, workspace, id);
    const { setups } = this.signInSetups;
    const terms = sealed && setups.signInTerms(setups.open({ workspace, id }, sealed));
    const { models } = this.context;
    const isReset = models.get(RESETS, workspace, person)?.id !== attempt.reset;
    if (terms === attempt.terms && models.get(PEOPLE, workspace, person) && !isReset) return;
    const why = 'The connection or the person was changed or removed during the sign-in.';
    throw new ToolgateError('conflict', { why, next_step: 'Begin again.' });
  }
}
