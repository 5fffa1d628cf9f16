// A configuration file is applied by its differences from the last applied one, which a restore
// sets back too. These functions correct that copy for the secrets that the restore ends.
import { CREDENTIALS } from '@toolgate/contracts/workspace';
import { lastApplied, type RecordReader } from '@toolgate/service';
import type { Holder } from '../credential/keyring';
import { prefixOf } from '../credential/prefix';
import type { RestoredWorkspace } from './restored-workspace';

const LAST_APPLIED = lastApplied('workspace');
const GENERATED = 'generated_secret/';

/** If the file leaves a holder's secret to Toolgate, applying it makes and shows a new one. */
export async function generateAgain(
  { change, workspace }: RestoredWorkspace,
  holders: Holder[],
): Promise<void> {
  const generated = await change.list(LAST_APPLIED, workspace, GENERATED);
  for (const id of holders.map((holder) => GENERATED + prefixOf(holder))) {
    if (generated.has(id)) await change.set(LAST_APPLIED, { workspace, id }, undefined);
  }
}

/** Applying the file gives each of its owners a link again. */
export async function inviteOwnersAgain({ change, workspace }: RestoredWorkspace): Promise<void> {
  for (const id of (await change.list(LAST_APPLIED, workspace, 'invited_owner/')).keys()) {
    await change.set(LAST_APPLIED, { workspace, id }, { is_locked_out: true });
  }
}

/** Keeps the file from adding again a secret that it gave after the backup and that has ended. */
export async function keepGivenSecretsEnded(
  target: RestoredWorkspace,
  newer: RecordReader,
): Promise<void> {
  const { change, workspace } = target;
  const credentials = [...(await newer.list(CREDENTIALS, workspace)).values()];
  const lasting = new Set(credentials.filter((each) => !each.expires_at).map(({ hash }) => hash));
  for (const [id, given] of await newer.list(LAST_APPLIED, workspace, 'given_secret/')) {
    if (!lasting.has(given.hash as string))
      await change.set(LAST_APPLIED, { workspace, id }, given);
  }
}
