import { randomHex } from '@toolgate/bus';
import { SIGN_INS, signInId, type SignIn } from '@toolgate/contracts/connector';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { Change, Sealer } from '@toolgate/service';
import { z } from 'zod';
import { privateRecords, type Place, type StoredSetup } from '../adapter';
import { SEALED_SETUPS, type SetupStore } from '../setups/setup-store';
import type { OAuthServer } from './discovery';
import type { TokenSet } from './oauth';
import type { OAuthClient } from './registration';

const MAX_RENEWAL_LEAD_MS = 5 * MINUTE_MS;

/** All that it takes to use, renew and revoke one sign-in. */
export interface OAuthGrant {
  server: OAuthServer;
  /** Absent for the workspace's own app, whose secret may be changed in the set-up. */
  registered?: OAuthClient;
  tokens: TokenSet;
  /** Set if these tokens were got because the server refused the ones before. */
  followsRefusal?: boolean;
}

/** By `signInId`. */
export const SEALED_GRANTS = privateRecords(
  'sealed_grant',
  z.object({ sealed: z.string(), renewing_until: z.number().optional() }),
);

const Revocation = z.object({
  connection: z.string(),
  account: z.string(),
  sealed_grant: z.string(),
  sealed_address: z.string(),
  since: z.number(),
});
export type Revocation = z.infer<typeof Revocation>;

/** Grants that are out of use, and are yet to be revoked at the vendor. */
export const REVOCATIONS = privateRecords('revocation', Revocation);

/** By connection id: the one OAuth server that may be shown its own app's secret. */
export const ISSUERS = privateRecords('issuer', z.string());

export function placeOfGrant({ workspace, id }: Place): string {
  return `grant ${workspace}/${id}`;
}

/** A token is renewed with a quarter of its life left, or five minutes if that is less. */
function renewalTime({ issuedAt, expiresAt, refresh }: TokenSet): number | undefined {
  if (expiresAt === undefined || refresh === undefined) return expiresAt;
  return expiresAt - Math.min((expiresAt - issuedAt) / 4, MAX_RENEWAL_LEAD_MS);
}

export async function storeGrant(
  change: Change,
  sealer: Sealer,
  workspace: string,
  { signIn, grant }: { signIn: Omit<SignIn, 'revision'>; grant: OAuthGrant },
): Promise<void> {
  const place = { workspace, id: signInId(signIn.connection, signIn.account) };
  const renewAt = renewalTime(grant.tokens);
  const renew_at = renewAt === undefined ? undefined : new Date(renewAt).toISOString();
  await change.set(SEALED_GRANTS, place, { sealed: sealer.seal(grant, placeOfGrant(place)) });
  await change.set(SIGN_INS, place, { ...signIn, revision: randomHex(16), renew_at }, false);
}

export async function revokeLater(
  change: Change,
  workspace: string,
  grant: Omit<Revocation, 'since'>,
): Promise<string> {
  const id = randomHex(16);
  await change.set(REVOCATIONS, { workspace, id }, { ...grant, since: Date.now() });
  return id;
}

/** Takes a sign-in out of use. Answers with the id under which it waits to be revoked. */
export async function retireSignIn(
  change: Change,
  workspace: string,
  { connection, account }: Pick<SignIn, 'connection' | 'account'>,
): Promise<string | undefined> {
  const place = { workspace, id: signInId(connection, account) };
  const grant = await change.get(SEALED_GRANTS, workspace, place.id);
  const setup = await change.get(SEALED_SETUPS, workspace, connection);
  await change.set(SEALED_GRANTS, place, undefined);
  await change.set(SIGN_INS, place, undefined);
  if (grant === undefined || setup === undefined) return undefined;
  const sealed = { sealed_grant: grant.sealed, sealed_address: setup };
  return revokeLater(change, workspace, { connection, account, ...sealed });
}

/** Call it while the connection still has its set-up. */
export async function retireSignIns(change: Change, place: Place): Promise<void> {
  const signIns = await change.list(SIGN_INS, place.workspace, signInId(place.id, ''));
  for (const signIn of signIns.values()) await retireSignIn(change, place.workspace, signIn);
  await change.set(ISSUERS, place, undefined);
}

/** A token never follows a connection to a new server. Call it before the new set-up is stored. */
export async function retireOutdatedSignIns(
  change: Change,
  setups: SetupStore,
  place: Place,
  setup: StoredSetup,
): Promise<void> {
  const sealed = await change.get(SEALED_SETUPS, place.workspace, place.id);
  if (sealed === undefined) return;
  const termsBefore = setups.signInTerms(setups.open(place, sealed));
  if (termsBefore !== setups.signInTerms(setup)) await retireSignIns(change, place);
}
