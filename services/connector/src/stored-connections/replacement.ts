import {
  kindsIn,
  SHARED_ACCOUNT,
  SIGN_INS,
  signInId,
  type Kind,
  type OAuthSetup,
} from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { RecordReader } from '@toolgate/service';
import type { Place, StoredSetup } from '../adapter';
import type { SetupStore } from '../setups/setup-store';

/** A set-up or a request. Any kind's fields may say how people sign in, under `oauth`. */
type SigningIn = Partial<Record<Kind, object>> & { oauth?: Partial<OAuthSetup> };

type Request = SigningIn & { confirm_sign_out?: boolean };

function oauthIn(fields: SigningIn): Partial<OAuthSetup> | undefined {
  const holders: SigningIn[] = [fields, ...kindsIn(fields).map((kind) => fields[kind] ?? {})];
  return holders.find(({ oauth }) => oauth !== undefined)?.oauth;
}

function withOAuth(setup: StoredSetup, fields: Partial<OAuthSetup>): StoredSetup {
  const [kind] = kindsIn(setup) as [Kind];
  return { ...setup, [kind]: { ...setup[kind], oauth: { ...oauthIn(setup), ...fields } } };
}

/**
 * Fills in what a request left out of `oauth`. Who signs in stays as it was. So do the OAuth app and
 * the scopes of an each-member connection, if its members' sign-ins then remain valid.
 */
function keepSignIn(
  setups: SetupStore,
  setup: StoredSetup,
  stored: StoredSetup,
  request: Request,
): StoredSetup {
  if (oauthIn(setup) === undefined) return setup;
  const [given = {}, before = {}] = [oauthIn(request), oauthIn(stored)];
  const asGiven = withOAuth(setup, { sign_in: given.sign_in ?? before.sign_in ?? 'shared' });
  if (before.sign_in !== 'each_member' || request.confirm_sign_out) return asGiven;

  const kept = withOAuth(asGiven, {
    client_id: given.client_id ?? before.client_id,
    client_secret: given.client_secret ?? before.client_secret,
    scopes: given.scopes ?? before.scopes,
  });
  // Under the same terms, the app's secret goes only where it went before.
  return setups.signInTerms(kept) === setups.signInTerms(stored) ? kept : asGiven;
}

/** Refuses a set-up that ends members' sign-ins, or lets one key stand in for all of them. */
async function assertMembersStaySignedIn(
  setups: SetupStore,
  records: RecordReader,
  place: Place,
  { stored, setup }: { stored: StoredSetup; setup: StoredSetup },
): Promise<void> {
  if (setups.identify(stored).sign_in !== 'each_member') return;
  if (setups.signInTerms(stored) === setups.signInTerms(setup)) return;
  const signIns = await records.list(SIGN_INS, place.workspace, signInId(place.id, ''));
  const count = [...signIns.values()].filter(({ account }) => account !== SHARED_ACCOUNT).length;
  if (count === 0 && oauthIn(setup) !== undefined) return;

  const whose = count === 1 ? '1 member’s sign-in' : `${count} members’ sign-ins`;
  throw new ToolgateError('conflict', {
    why:
      count === 0
        ? 'Each member signs in to this connection, and this set-up gives them all one account. Nothing was changed.'
        : `This set-up ends ${whose}, since its address, app, scopes or way of signing in differ. Nothing was changed.`,
    next_step: 'Give those as they were, or confirm that sign-ins may end (confirm_sign_out).',
  });
}

/** The set-up to store in place of a connection's present one. Call it in the change that does. */
export async function settleReplacement(
  records: RecordReader,
  setups: SetupStore,
  place: Place,
  { setup: given, request }: { setup: StoredSetup; request: Request },
): Promise<StoredSetup> {
  const stored = await setups.read(records, place);
  const { kind, adapter, fields } = setups.kindOf(given);
  const inherited = (stored[kind] && adapter.inherit?.(fields, stored[kind])) ?? fields;
  const setup = keepSignIn(setups, { ...given, [kind]: inherited }, stored, request);
  if (!request.confirm_sign_out)
    await assertMembersStaySignedIn(setups, records, place, { stored, setup });
  return setup;
}
