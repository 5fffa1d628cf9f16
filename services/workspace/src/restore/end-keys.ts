import { AGENTS, CONSENTS, CREDENTIALS, FILE_KEY_ORIGIN } from '@toolgate/contracts/workspace';
import { noteAllRevoked } from '../credential/former-keys';
import { formerIdsOf, Keyring } from '../credential/keyring';
import { isInUse } from '../sign-in/account';
import { removeApp } from '../sign-in/connected-apps';
import { ACCOUNTS } from '../sign-in/kinds';
import { generateAgain, inviteOwnersAgain } from './last-applied';
import { isWorkingSecret, reportCredential, type RestoredWorkspace } from './restored-workspace';

async function endApps({ change, workspace, report }: RestoredWorkspace): Promise<void> {
  for (const [id, { connected_app }] of await change.list(AGENTS, workspace)) {
    if (connected_app === undefined) continue;
    await removeApp(change, { workspace, id });
    report('connected apps', id);
  }
}

/** A value that the file gives may be the very one that was revoked, so it is not added again. */
async function endCredentials(target: RestoredWorkspace): Promise<void> {
  const { change, workspace } = target;
  const ringOf = await Keyring.openAll(change, workspace);
  const credentials = [...(await change.list(CREDENTIALS, workspace)).values()];
  for (const credential of credentials) {
    await ringOf(credential.holder).remove(() => true);
    reportCredential(target, credential);
  }
  await noteAllRevoked(change, workspace, formerIdsOf(credentials));
  await generateAgain(
    target,
    credentials.filter(isWorkingSecret).map(({ holder }) => holder),
  );
}

async function endPasswordsAndLinks({
  change,
  workspace,
  report,
}: RestoredWorkspace): Promise<void> {
  for (const [id, account] of await change.list(ACCOUNTS, workspace)) {
    const ended = { password: undefined, links: {}, has_signed_in: isInUse(account) };
    await change.set(ACCOUNTS, { workspace, id }, { ...account, ...ended });
    if (account.password) report('passwords of people', id);
    if (Object.keys(account.links).length > 0) report('links of people', id);
  }
}

/** Keeps the file's keys allowed, since the file and not the person allowed them. */
async function endConsents({ change, workspace, report }: RestoredWorkspace): Promise<void> {
  for (const [id, consent] of await change.list(CONSENTS, workspace)) {
    const keys = consent.keys.filter((key) => key === FILE_KEY_ORIGIN.key);
    const hasEnded = await change.set(CONSENTS, { workspace, id }, { ...consent, keys }, false);
    if (hasEnded) report('consents', id);
  }
}

/** Ends all access, for a restore that cannot tell what was revoked after the backup. */
export async function endAllAccess(target: RestoredWorkspace): Promise<void> {
  await endApps(target);
  await endCredentials(target);
  await endPasswordsAndLinks(target);
  await inviteOwnersAgain(target);
  await endConsents(target);
}
