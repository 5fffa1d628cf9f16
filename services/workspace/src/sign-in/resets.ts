import { newId } from '@toolgate/bus';
import { endOwnAccounts } from '@toolgate/contracts/connector';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { RESETS, type Reset } from '@toolgate/contracts/workspace';
import type { Change, RecordReader, ServiceContext } from '@toolgate/service';
import { endConsentsOf } from '../credential/consents';
import { credentialsOf } from '../credential/keyring';
import { revokeAllButFileGiven } from '../credential/tokens';
import type { Place } from '../records';
import { accountOf, isInUse, noteStart, updateAccount } from './account';
import { removeAppsOf } from './connected-apps';
import type { Account, Link } from './kinds';
import { mailPerson } from './mail';
import { describeReset } from './reset-notice';

type Reason = Pick<Reset, 'by' | 'cause'>;

/** Whether the person can sign in, or ever has. If not, inviting them needs no reset. */
export async function hasAccess(reader: RecordReader, place: Place): Promise<boolean> {
  if (isInUse(await accountOf(reader, place))) return true;
  const tokens = await credentialsOf(reader, place.workspace, { kind: 'person', id: place.id });
  return tokens.length > 0;
}

/** The connector ends the person's vendor sign-ins and personal connections when it sees this. */
export async function recordReset(change: Change, place: Place, reason: Reason): Promise<void> {
  const { by, cause } = reason;
  const reset = { id: newId('reset'), at: new Date().toISOString(), by, cause };
  const entry = { action: 'person.reset', before: undefined, after: { by, cause } };
  await change.set(RESETS, place, reset, cause === 'removal' ? false : entry);
}

/** Ends their connected apps, consents and vendor sign-ins, so that the next to sign in gets none. */
export async function endPersonalAccess(
  change: Change,
  place: Place,
  reason: Reason,
): Promise<void> {
  await removeAppsOf(change, place);
  await endConsentsOf(change, place);
  await recordReset(change, place, reason);
}

/** Ends their password, sessions and tokens too. */
export async function resetPerson(change: Change, place: Place, reason: Reason): Promise<void> {
  const has_signed_in = isInUse(await accountOf(change, place));
  await updateAccount(change, place, { password: undefined, has_signed_in });
  await noteStart(change, place);
  await revokeAllButFileGiven(change, place);
  await endPersonalAccess(change, place, reason);
}

async function awaitConnector(context: ServiceContext, place: Place): Promise<void> {
  await context.models.confirm();
  const caller = { ...SYSTEM, workspace: place.workspace };
  await context.ask(endOwnAccounts, caller, { person: place.id });
}

/** Has the connector act on a stored reset now. One that is down does so when it is back. */
export async function nudgeConnector(context: ServiceContext, place: Place): Promise<void> {
  await awaitConnector(context, place).catch((err: unknown) =>
    context.log.warn({ err }, 'The connector has yet to follow a reset'),
  );
}

/** Tells the connector and the person of a stored reset that comes with no link. */
export async function announceReset(
  context: ServiceContext,
  place: Place,
  { email, ...reason }: Reason & { email: string | undefined },
): Promise<void> {
  const mail = { workspace: place.workspace, email, notice: describeReset(reason) };
  await Promise.all([nudgeConnector(context, place), mailPerson(context, mail)]);
}

/** The reset that this sign-in completes, whether it is by `link` or by single sign-on. */
function openResetOf({ new_email, links }: Account, link: Link | undefined): Reason | undefined {
  if (new_email) return { by: new_email.by, cause: 'email' };
  return Object.values(links).find(({ hash }) => hash === link?.hash)?.reset;
}

/**
 * Call it before letting somebody in by a link or single sign-on. The person may have gone on working
 * since the reset, with the file's token or their old password, so what they set up ends as well.
 * It fails, and leaves the reset open, unless the connector confirms its part.
 */
export async function finishOpenReset(
  context: ServiceContext,
  place: Place,
  link?: Link,
): Promise<void> {
  const { records } = context;
  const account = await accountOf(records, place);
  const reason = openResetOf(account, link);
  if (reason === undefined) {
    // The connector may still hold the accounts of an earlier person of this id.
    const isReusedId = (await records.get(RESETS, place.workspace, place.id))?.cause === 'removal';
    if (isReusedId && !isInUse(account)) await awaitConnector(context, place);
    return;
  }
  await records.change(SYSTEM, async (change) => {
    // Somebody may have come in meanwhile, and must keep what they were given.
    if (openResetOf(await accountOf(change, place), link)) await resetPerson(change, place, reason);
  });
  await awaitConnector(context, place);
  const email = account.new_email?.former;
  await mailPerson(context, { workspace: place.workspace, email, notice: describeReset(reason) });
}

/** Notes a sign-in by link or single sign-on. Call it in the change that lets the person in. */
export async function noteSignIn(change: Change, place: Place): Promise<void> {
  if (!(await hasAccess(change, place))) await noteStart(change, place);
  await updateAccount(change, place, { links: {}, has_signed_in: true, new_email: undefined });
}
