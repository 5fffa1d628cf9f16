import { AGENTS, CONSENTS, CREDENTIALS, FILE_KEY_ORIGIN } from '@toolgate/contracts/workspace';
import { noteAllRevoked } from '../credential/former-keys';
import { formerIdsOf, Keyring } from '../credential/keyring';
import { isInUse } from '../sign-in/account';
import { removeApp } from '../sign-in/connected-apps';
import { ACCOUNTS } from '../sign-in/kinds';
import { generateAgain, inviteOwnersAgain } from './file-memory';
import { isWorkingSecret, reportCredential, type Scope } from './scope';

async function endApps({ change, workspace, report }: Scope): Promise<void> {
  for (const [id, { connected_app }] of await change.list(AGENTS, workspace)) {
    if (connected_app === undefined) continue;
    await removeApp(change, { workspace, id });
    report('connected apps', id);
  }
}

/** A value that the file gives may be the very one that was revoked, so it is not added again. */
async function endCredentials(scope: Scope): Promise<void> {
  const { change, workspace } = scope;
  const ringOf = await Keyring.openAll(change, workspace);
  const credentials = [...(await change.list(CREDENTIALS, workspace)).values()];
  for (const credential of credentials) {
    await ringOf(credential.holder).remove(() => true);
    reportCredential(scope, credential);
  }
  await noteAllRevoked(change, workspace, formerIdsOf(credentials));
  await generateAgain(
    scope,
    credentials.filter(isWorkingSecret).map(({ holder }) => holder),
  );
}

async function endPasswordsAndLinks({ change, workspace, report }: Scope): Promise<void> {
  for (const [id, account] of await change.list(ACCOUNTS, workspace)) {
    const ended = { password: undefined, links: {}, has_signed_in: isInUse(account) };
    await change.set(ACCOUNTS, { workspace, id }, { ...account, ...ended });
    if (account.password) report('passwords of people', id);
    if (Object.keys(account.links).length > 0) report('links of people', id);
  }
}

/** The file's keys were never a person's to allow. */
async function endConsents({ change, workspace, report }: Scope): Promise<void> {
  for (const [id, consent] of await change.list(CONSENTS, workspace)) {
    const keys = consent.keys.filter((key) => key === FILE_KEY_ORIGIN.key);
    const hasEnded = await change.set(CONSENTS, { workspace, id }, { ...consent, keys }, false);
    if (hasEnded) report('consents', id);
  }
}

/** For a restore that cannot tell which of them were revoked after the backup. */
export async function endEveryWayIn(scope: Scope): Promise<void> {
  await endApps(scope);
  await endCredentials(scope);
  await endPasswordsAndLinks(scope);
  await inviteOwnersAgain(scope);
  await endConsents(scope);
}
