import { SHARED_ACCOUNT, SIGN_INS, signInId, type SignIn } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { PEOPLE } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { howToSignIn } from '@toolgate/wording';
import type { Place } from '../adapter';
import { placeOfGrant, SEALED_GRANTS, type OAuthGrant } from './grants';
import { expiryMessage, Renewal } from './renewal';
import type { SignInSetups } from './sign-in-setups';

const MAX_RENEWALS_AT_ONCE = 8;
const RENEWAL_RETRY_MS = 10 * SECOND_MS;

/** Keeps a server that refuses every new token from causing a renewal with each request. */
const REFUSAL_PAUSE_MS = 30 * SECOND_MS;

/** What this replica knows of one version of a sign-in. */
interface Held {
  workspace: string;
  signIn: SignIn;
  renewAt: number;
  grant?: OAuthGrant;
  isRefused?: boolean;
  renewing?: Promise<void>;
  failure?: { error: unknown; until: number };
}

const keyOf = (workspace: string, id: string): string => `${workspace}/${id}`;

/** Gives out access tokens, and keeps them fresh. */
export class SignIns {
  private readonly held = new Map<string, Held>();
  private readonly renewals = new Set<Promise<void>>();

  constructor(
    private readonly context: ServiceContext,
    private readonly signInSetups: SignInSetups,
  ) {
    context.models.watch(SIGN_INS, ({ workspace, id, after: signIn }) => {
      if (signIn?.status !== 'active') return void this.held.delete(keyOf(workspace, id));
      const renewAt = signIn.renew_at === undefined ? Infinity : Date.parse(signIn.renew_at);
      this.held.set(keyOf(workspace, id), { workspace, signIn, renewAt });
    });
  }

  /** The accounts that can be used, owners' first, then by age. */
  accountsOf({ workspace, id }: Place): string[] {
    const { models } = this.context;
    const rank = ({ account, linked_at }: SignIn): string =>
      `${models.get(PEOPLE, workspace, account)?.role === 'owner' ? 0 : 1} ${linked_at}`;
    return [...models.list(SIGN_INS, workspace).values()]
      .filter(({ connection, status }) => connection === id && status === 'active')
      .sort((left, right) => (rank(left) < rank(right) ? -1 : 1))
      .map(({ account }) => account);
  }

  isActive(place: Place, account: string): boolean {
    return this.heldFor(place, account) !== undefined;
  }

  /** Why a connection's shared sign-in no longer works, if it has expired. */
  expiryOf({ workspace, id }: Place): string | undefined {
    const signIn = this.context.models.get(SIGN_INS, workspace, signInId(id, SHARED_ACCOUNT));
    return signIn?.status === 'expired' ? expiryMessage(signIn) : undefined;
  }

  /** Fails with `sign_in_needed` if there is none to be had. */
  async tokenOf(place: Place, account: string): Promise<string> {
    let held = this.needed(place, account);
    let { tokens } = await this.grantOf(held);
    if (held.isRefused || (tokens.expiresAt ?? Infinity) <= Date.now()) {
      await this.renew(held);
      held = this.needed(place, account);
      ({ tokens } = await this.grantOf(held));
    }
    return tokens.access;
  }

  /** The server answered 401 to this token. */
  refused(place: Place, account: string, token: string): void {
    const held = this.heldFor(place, account);
    if (held?.grant?.tokens.access !== token) return;
    const { followsRefusal, tokens } = held.grant;
    if (followsRefusal && Date.now() - tokens.issuedAt < REFUSAL_PAUSE_MS) return;
    held.isRefused = true;
    held.renewAt = 0;
  }

  /** Starts the renewals that are due, without waiting for a slow vendor. */
  renewDue(now: number): void {
    for (const held of this.held.values()) {
      if (this.renewals.size >= MAX_RENEWALS_AT_ONCE) return;
      if (held.renewAt <= now) this.renew(held).catch(() => undefined);
    }
  }

  /** A renewal that was cut off would lose its refresh token. */
  async finishRenewals(): Promise<void> {
    await Promise.allSettled(this.renewals);
  }

  private heldFor({ workspace, id }: Place, account: string): Held | undefined {
    return this.held.get(keyOf(workspace, signInId(id, account)));
  }

  private needed(place: Place, account: string): Held {
    const held = this.heldFor(place, account);
    if (held) return held;
    throw new ToolgateError('sign_in_needed', {
      why: `The sign-in to ${place.id} has expired or was ended.`,
      next_step: `Ask your person to sign in again: ${howToSignIn(place.id)}`,
    });
  }

  private async grantOf(held: Held): Promise<OAuthGrant> {
    if (held.grant) return held.grant;
    const { workspace, signIn } = held;
    const id = signInId(signIn.connection, signIn.account);
    const stored = await this.context.records.get(SEALED_GRANTS, workspace, id);
    if (stored === undefined) throw new ToolgateError('sign_in_needed');
    return (held.grant = this.signInSetups.sealer.open<OAuthGrant>(
      stored.sealed,
      placeOfGrant({ workspace, id }),
    ));
  }

  private async renew(held: Held): Promise<void> {
    if (held.failure && held.failure.until > Date.now()) throw held.failure.error;
    if (held.renewing) return held.renewing;
    const { workspace, signIn, isRefused = false } = held;
    const renewing = new Renewal(this.context, this.signInSetups, workspace, signIn).run(isRefused);
    this.renewals.add((held.renewing = renewing));
    try {
      await renewing;
    } catch (error) {
      const facts = { workspace, connection: signIn.connection, why: (error as Error).message };
      if (!held.failure) this.context.log.warn(facts, 'A sign-in could not be renewed for now');
      held.failure = { error, until: Date.now() + RENEWAL_RETRY_MS };
      throw error;
    } finally {
      held.renewing = undefined;
      this.renewals.delete(renewing);
    }
  }
}
