import { PEOPLE, RESETS } from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import { updateAccount } from '../sign-in/account';
import { ACCOUNTS, SSO_PROVIDERS } from '../sign-in/kinds';
import { hasAccess } from '../sign-in/resets';
import { writeProvider } from '../sign-in/sso-settings';
import { followPerson } from '../sign-in/upkeep';
import type { RestoredWorkspace } from './restored-workspace';

/** Gives each restored person their newest password, address, reset and unused links. */
export async function takeNewerAccounts(
  target: RestoredWorkspace,
  newer: RecordReader,
): Promise<void> {
  const { change, workspace, report } = target;
  const accounts = await change.list(ACCOUNTS, workspace);
  const [people, newerAccounts, resets] = [
    await newer.list(PEOPLE, workspace),
    await newer.list(ACCOUNTS, workspace),
    await newer.list(RESETS, workspace),
  ];
  for (const [id, restored] of await change.list(PEOPLE, workspace)) {
    const place = { workspace, id };
    const [later, account] = [people.get(id), newerAccounts.get(id)];
    // Whoever reads the earlier mailbox could ask for a link, or pass single sign-on.
    const person = { ...restored, email: (later ?? restored).email };
    if (await change.set(PEOPLE, place, person)) report('earlier e-mail addresses of people', id);
    await change.set(ACCOUNTS, place, account);
    if (resets.has(id)) await change.set(RESETS, place, resets.get(id), false);
    // The restored role may be higher, and an admin who saw a link or password must not gain it.
    await followPerson(change, place, { before: later, after: person });
    const before = accounts.get(id)?.password;
    if (before && before.hash !== account?.password?.hash)
      report('earlier passwords of people', id);
  }
}

/** A retired single sign-on provider is not restored: whoever runs it can sign in as anybody. */
export async function endRetiredProvider(
  target: RestoredWorkspace,
  newer: RecordReader,
): Promise<void> {
  const { change, workspace, report } = target;
  for (const [id, { view }] of await change.list(SSO_PROVIDERS, workspace)) {
    const later = (await newer.get(SSO_PROVIDERS, workspace, id))?.view;
    if (later?.issuer === view.issuer && later.client_id === view.client_id) continue;
    await writeProvider(change, workspace);
    report('single sign-on providers', view.name);
  }
}

async function peopleWithAccess({ change, workspace }: RestoredWorkspace): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const id of (await change.list(PEOPLE, workspace)).keys()) {
    if (await hasAccess(change, { workspace, id })) ids.add(id);
  }
  return ids;
}

/**
 * Runs `end`, and notes who lost their last token by it. They would otherwise look new, so inviting
 * them would not be a reset, and the inviter could take over their vendor sign-ins and connections.
 */
export async function rememberAccess(
  target: RestoredWorkspace,
  end: () => Promise<void>,
): Promise<void> {
  const { change, workspace } = target;
  const before = await peopleWithAccess(target);
  await end();
  const after = await peopleWithAccess(target);
  for (const id of (await change.list(PEOPLE, workspace)).keys()) {
    if (!before.has(id) || after.has(id)) continue;
    await updateAccount(change, { workspace, id }, { has_signed_in: true });
  }
}
