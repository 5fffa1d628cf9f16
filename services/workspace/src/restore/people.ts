import { PEOPLE, RESETS } from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import { updateAccount } from '../sign-in/account';
import { ACCOUNTS, SSO_PROVIDERS } from '../sign-in/kinds';
import { hasAccess } from '../sign-in/resets';
import { writeProvider } from '../sign-in/sso-settings';
import { followPerson } from '../sign-in/upkeep';
import type { Scope } from './scope';

/** Each person has their newest password, address and reset, and no link that was used. */
export async function takeNewerAccounts(scope: Scope, newer: RecordReader): Promise<void> {
  const { change, workspace, report } = scope;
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
    // The restore may be a promotion, which a link or a password that an admin saw must not share in.
    await followPerson(change, place, { before: later, after: person });
    const before = accounts.get(id)?.password;
    if (before && before.hash !== account?.password?.hash)
      report('earlier passwords of people', id);
  }
}

/** Whoever runs a provider can come in as anybody, so one that was removed or replaced stays so. */
export async function endRetiredProvider(scope: Scope, newer: RecordReader): Promise<void> {
  const { change, workspace, report } = scope;
  for (const [id, { view }] of await change.list(SSO_PROVIDERS, workspace)) {
    const later = (await newer.get(SSO_PROVIDERS, workspace, id))?.view;
    if (later?.issuer === view.issuer && later.client_id === view.client_id) continue;
    await writeProvider(change, workspace);
    report('single sign-on providers', view.name);
  }
}

async function peopleWithAccess({ change, workspace }: Scope): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const id of (await change.list(PEOPLE, workspace)).keys()) {
    if (await hasAccess(change, { workspace, id })) ids.add(id);
  }
  return ids;
}

/**
 * A person whose only token `end` takes would look like a newcomer. A link for them would then be
 * no reset, and whoever made it would come by their vendor sign-ins and personal connections.
 */
export async function rememberAccess(scope: Scope, end: () => Promise<void>): Promise<void> {
  const { change, workspace } = scope;
  const before = await peopleWithAccess(scope);
  await end();
  const after = await peopleWithAccess(scope);
  for (const id of (await change.list(PEOPLE, workspace)).keys()) {
    if (!before.has(id) || after.has(id)) continue;
    await updateAccount(change, { workspace, id }, { has_signed_in: true });
  }
}
