import {
  picksAreApproved,
  SHARED_ACCOUNT,
  SIGN_INS,
  signInId,
  type OAuthSetup,
} from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { RecordReader, Sealer } from '@toolgate/service';
import { describeAddress, type Address, type Place } from '../connection/address';
import { termsOf } from '../sign-in/grants';
import { readAddress } from './store';

const KINDS_WITH_OAUTH = ['mcp', 'github', 'jira'] as const;

/** A set-up or a request, as far as it says how people sign in. */
type SigningIn = Partial<Record<(typeof KINDS_WITH_OAUTH)[number], object>> & {
  oauth?: Partial<OAuthSetup>;
};

type Request = SigningIn & { confirm_sign_out?: boolean };

function oauthIn(fields: SigningIn): Partial<OAuthSetup> | undefined {
  const holders: SigningIn[] = [fields, ...KINDS_WITH_OAUTH.map((kind) => fields[kind] ?? {})];
  return holders.find(({ oauth }) => oauth !== undefined)?.oauth;
}

function withOAuth(address: Address, fields: Partial<OAuthSetup>): Address {
  const { kind } = describeAddress(address);
  return { ...address, [kind]: { ...address[kind], oauth: { ...oauthIn(address), ...fields } } };
}

/**
 * Fills in what a request left out of `oauth`. Who signs in stays as it was. So do the OAuth app and
 * the scopes of an each-member connection, if its members' sign-ins then remain valid.
 */
function keepSignIn(address: Address, stored: Address, request: Request): Address {
  if (oauthIn(address) === undefined) return address;
  const [given = {}, before = {}] = [oauthIn(request), oauthIn(stored)];
  const asGiven = withOAuth(address, { sign_in: given.sign_in ?? before.sign_in ?? 'shared' });
  if (before.sign_in !== 'each_member' || request.confirm_sign_out) return asGiven;

  const kept = withOAuth(asGiven, {
    client_id: given.client_id ?? before.client_id,
    client_secret: given.client_secret ?? before.client_secret,
    scopes: given.scopes ?? before.scopes,
  });
  // Under the same terms, the app's secret goes only where it went before.
  return termsOf(kept) === termsOf(stored) ? kept : asGiven;
}

/** Refuses a set-up that ends members' sign-ins, or lets one key stand in for all of them. */
async function assertMembersStaySignedIn(
  records: RecordReader,
  place: Place,
  { stored, address }: { stored: Address; address: Address },
): Promise<void> {
  if (describeAddress(stored).sign_in !== 'each_member') return;
  if (termsOf(stored) === termsOf(address)) return;
  const signIns = await records.list(SIGN_INS, place.workspace, signInId(place.id, ''));
  const count = [...signIns.values()].filter(({ account }) => account !== SHARED_ACCOUNT).length;
  if (count === 0 && oauthIn(address) !== undefined) return;

  const whose = count === 1 ? '1 member’s sign-in' : `${count} members’ sign-ins`;
  throw new ToolgateError('conflict', {
    why:
      count === 0
        ? 'Each member signs in to this connection, and this set-up gives them all one account. Nothing was changed.'
        : `This set-up ends ${whose}, since its address, app, scopes or way of signing in differ. Nothing was changed.`,
    next_step: 'Give those as they were, or confirm that sign-ins may end (confirm_sign_out).',
  });
}

/** Left out, the picked repositories stay, since without any every repository is open. */
function keepPicks(address: Address, { github: before }: Address): Address {
  const { github } = address;
  if (github === undefined || github.repositories !== undefined) return address;
  const repositories = before?.repositories?.filter((picked) =>
    picksAreApproved({ ...github, repositories: [picked] }),
  );
  return { ...address, github: { ...github, repositories } };
}

/** The set-up to store in place of a connection's present one. Call it in the change that does. */
export async function settleReplacement(
  records: RecordReader,
  sealer: Sealer,
  place: Place,
  { address: given, request }: { address: Address; request: Request },
): Promise<Address> {
  const stored = await readAddress(records, sealer, place);
  const address = keepSignIn(keepPicks(given, stored), stored, request);
  if (!request.confirm_sign_out)
    await assertMembersStaySignedIn(records, place, { stored, address });
  return address;
}
