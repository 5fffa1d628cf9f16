import { SHARED_ACCOUNT, SIGN_INS, signInId, type endSignIn } from '@toolgate/contracts/connector';
import type { OutputOf } from '@toolgate/contracts/operation';
import { DAY_MS, SYSTEM } from '@toolgate/contracts/primitives';
import { PEOPLE } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { Place } from '../adapter';
import {
  placeOfGrant,
  retireSignIn,
  REVOCATIONS,
  type OAuthGrant,
  type Revocation,
} from './grants';
import { revokeTokens } from './oauth';
import type { SignInSetups } from './sign-in-setups';

type Outcome = OutputOf<typeof endSignIn>['revocation'];

/** Revokes retired grants at their vendors. Doing so twice does no harm, so any replica may. */
export class Revoker {
  private readonly running = new Map<string, Promise<Outcome>>();

  constructor(
    private readonly context: ServiceContext,
    private readonly signInSetups: SignInSetups,
  ) {}

  async runOnce(): Promise<void> {
    const { models, records } = this.context;
    const signIns = await records.listEverywhere(SIGN_INS);
    await models.confirm();
    for (const { workspace, value } of signIns) {
      if (value.account === SHARED_ACCOUNT || models.get(PEOPLE, workspace, value.account)) {
        continue;
      }
      await records.change(SYSTEM, (change) => retireSignIn(change, workspace, value));
    }
    const waiting = await records.listEverywhere(REVOCATIONS);
    for (const { workspace, id } of waiting) await this.revoke({ workspace, id });
  }

  /** Each vendor is asked once, since a deleted workspace's tokens are not kept for another try. */
  async revokeAllOf(workspace: string): Promise<void> {
    const { records } = this.context;
    await records.change(SYSTEM, async (change) => {
      const signIns = await change.list(SIGN_INS, workspace);
      for (const signIn of signIns.values()) await retireSignIn(change, workspace, signIn);
    });
    const waiting = await records.list(REVOCATIONS, workspace);
    await Promise.all([...waiting.keys()].map((id) => this.revoke({ workspace, id })));
  }

  revoke(place: Place): Promise<Outcome> {
    const running =
      this.running.get(place.id) ??
      this.attempt(place).finally(() => this.running.delete(place.id));
    this.running.set(place.id, running);
    return running;
  }

  private async attempt(place: Place): Promise<Outcome> {
    const { log, records } = this.context;
    const revocation = await records.get(REVOCATIONS, place.workspace, place.id);
    if (revocation === undefined) return 'done';
    const { connection, account, since } = revocation;
    const outcome = await this.askVendor(place.workspace, revocation).catch((error: Error) => {
      log.warn({ connection, why: error.message }, 'A sign-in could not be revoked for now');
      return 'pending' as const;
    });
    if (outcome === 'pending' && Date.now() - since < DAY_MS) return outcome;
    await records.change(SYSTEM, async (change) => {
      if (!(await change.set(REVOCATIONS, place, undefined))) return;
      const action = outcome === 'done' ? 'sign_in.revoked' : 'sign_in.not_revoked';
      change.note(place.workspace, { action, target: signInId(connection, account) });
    });
    return outcome;
  }

  private async askVendor(workspace: string, revocation: Revocation): Promise<Outcome> {
    const { signInSetups } = this;
    const { connection, account, sealed_address, sealed_grant } = revocation;
    const signInSetup = signInSetups.open({ workspace, id: connection }, sealed_address);
    const place = placeOfGrant({ workspace, id: signInId(connection, account) });
    const grant = signInSetups.sealer.open<OAuthGrant>(sealed_grant, place);
    const peers = await signInSetups.peersOf(signInSetup, grant);
    const { plan } = signInSetup;
    const endpoint = grant.server.metadata.revocation_endpoint;
    if (plan.revoke) {
      await signInSetups.withGrant(signInSetup, { ...peers, ...grant }, plan.revoke.bind(plan));
    } else if (endpoint) await revokeTokens(peers, endpoint, grant.tokens);
    else return 'not_offered';
    return 'done';
  }
}
