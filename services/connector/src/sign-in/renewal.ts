import { setTimeout as sleep } from 'node:timers/promises';
import {
  CONNECTIONS,
  SHARED_ACCOUNT,
  SIGN_INS,
  signInId,
  type SignIn,
} from '@toolgate/contracts/connector';
import { SECOND_MS, SYSTEM } from '@toolgate/contracts/primitives';
import type { Change, ServiceContext } from '@toolgate/service';
import { howToSignIn } from '@toolgate/wording';
import type { Place } from '../adapter';
import { placeOfGrant, revokeLater, SEALED_GRANTS, storeGrant, type OAuthGrant } from './grants';
import { GrantRefused, requestTokens } from './oauth';
import type { SignInSetup, SignInSetups } from './sign-in-setups';

/** Longer than a request to the vendor and the storing of its answer can take. */
const TURN_MS = 45 * SECOND_MS;
const POLL_MS = 100;
const STORE_ATTEMPTS = 4;

export function expiryMessage({ connection, failure }: SignIn): string {
  return `The sign-in has expired. ${failure} Sign in again: ${howToSignIn(connection)}`;
}

async function expire(
  change: Change,
  place: Place,
  signIn: SignIn,
  failure: string,
): Promise<void> {
  const expired: SignIn = { ...signIn, status: 'expired', failure, renew_at: undefined };
  const isShared = signIn.account === SHARED_ACCOUNT;
  const text = expiryMessage(expired);
  const notice = { title: `The sign-in to ${signIn.connection} has expired`, text };
  await change.set(SIGN_INS, place, expired, {
    action: 'sign_in.expired',
    notice: isShared ? notice : undefined,
  });
  const connection = await change.get(CONNECTIONS, place.workspace, signIn.connection);
  if (!isShared || connection === undefined) return;
  const failed = { ...connection, status: 'failed', failure: text } as const;
  await change.set(CONNECTIONS, { ...place, id: connection.id }, failed, false);
}

/** Replaces one version of a sign-in's tokens, once, whichever replicas want it replaced. */
export class Renewal {
  private readonly place: Place;

  constructor(
    private readonly context: ServiceContext,
    private readonly signInSetups: SignInSetups,
    workspace: string,
    private readonly signIn: SignIn,
  ) {
    this.place = { workspace, id: signInId(signIn.connection, signIn.account) };
  }

  /** Resolves once the read models hold new tokens, or say that there will be none. */
  async run(followsRefusal: boolean): Promise<void> {
    let turn: OAuthGrant | 'wait' | 'over';
    while ((turn = await this.takeTurn()) === 'wait') await sleep(POLL_MS);
    if (turn !== 'over') await this.renew({ ...turn, followsRefusal });
    await this.context.models.confirm();
  }

  private async isCurrent(change: Change): Promise<boolean> {
    const stored = await change.get(SIGN_INS, this.place.workspace, this.place.id);
    return stored?.status === 'active' && stored.revision === this.signIn.revision;
  }

  private takeTurn(): Promise<OAuthGrant | 'wait' | 'over'> {
    const { place } = this;
    return this.context.records.change(SYSTEM, async (change) => {
      const stored = await change.get(SEALED_GRANTS, place.workspace, place.id);
      if (stored === undefined || !(await this.isCurrent(change))) return 'over';
      const now = await this.context.database.clock.now();
      if ((stored.renewing_until ?? 0) > now) return 'wait';
      await change.set(SEALED_GRANTS, place, { ...stored, renewing_until: now + TURN_MS });
      return this.signInSetups.sealer.open<OAuthGrant>(stored.sealed, placeOfGrant(place));
    });
  }

  private async renew(grant: OAuthGrant): Promise<void> {
    const { signInSetups, place, signIn } = this;
    const { refresh } = grant.tokens;
    try {
      if (refresh === undefined) throw new GrantRefused('The vendor gave no way to renew it.');
      const signInSetup = await signInSetups.read({ ...place, id: signIn.connection });
      const peers = await signInSetups.peersOf(signInSetup, grant);
      const { tokens } = await requestTokens(peers, {
        grant_type: 'refresh_token',
        refresh_token: refresh,
      });
      await this.keep({ ...grant, tokens }, signInSetup);
    } catch (error) {
      await this.context.records.change(SYSTEM, async (change) => {
        const stored = await change.get(SEALED_GRANTS, place.workspace, place.id);
        if (stored === undefined || !(await this.isCurrent(change))) return;
        await change.set(SEALED_GRANTS, place, { sealed: stored.sealed });
        if (error instanceof GrantRefused) await expire(change, place, signIn, error.message);
      });
      if (!(error instanceof GrantRefused)) throw error;
    }
  }

  /** The old refresh token is spent, so the new one must outlast a short outage of the database. */
  private async keep(grant: OAuthGrant, signInSetup: SignInSetup): Promise<void> {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.context.records.change(SYSTEM, (change) =>
          this.store(change, grant, signInSetup),
        );
      } catch (error) {
        if (attempt === STORE_ATTEMPTS) throw error;
        await sleep(SECOND_MS);
      }
    }
  }

  private async store(
    change: Change,
    grant: OAuthGrant,
    { sealedSetup }: SignInSetup,
  ): Promise<void> {
    const { signInSetups, place, signIn } = this;
    const { workspace } = place;
    if (await this.isCurrent(change)) {
      return storeGrant(change, signInSetups.sealer, workspace, { signIn, grant });
    }
    if (await change.get(SIGN_INS, workspace, place.id)) return;
    // It was signed out meanwhile, and these tokens are newer than the ones being revoked.
    await revokeLater(change, workspace, {
      connection: signIn.connection,
      account: signIn.account,
      sealed_grant: signInSetups.sealer.seal(grant, placeOfGrant(place)),
      sealed_address: sealedSetup,
    });
  }
}
