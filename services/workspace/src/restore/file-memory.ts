// The configuration file is applied by its differences from the last one. A restore sets that
// memory back, and these put it right for the secrets that the restore ends.
import { CREDENTIALS } from '@toolgate/contracts/workspace';
import { lastApplied, type RecordReader } from '@toolgate/service';
import type { Holder } from '../credential/keyring';
import { prefixOf } from '../credential/prefix';
import type { Scope } from './scope';

const MEMORY = lastApplied('workspace');
const GENERATED = 'generated_secret/';

/** If the file leaves a holder's secret to Toolgate, applying it makes and shows a new one. */
export async function generateAgain(
  { change, workspace }: Scope,
  holders: Holder[],
): Promise<void> {
  const generated = await change.list(MEMORY, workspace, GENERATED);
  for (const id of holders.map((holder) => GENERATED + prefixOf(holder))) {
    if (generated.has(id)) await change.set(MEMORY, { workspace, id }, undefined);
  }
}

/** Applying the file gives each of its owners a link again. */
export async function inviteOwnersAgain({ change, workspace }: Scope): Promise<void> {
  for (const id of (await change.list(MEMORY, workspace, 'invited_owner/')).keys()) {
    await change.set(MEMORY, { workspace, id }, { is_locked_out: true });
  }
}

/** A value that the file first gave after the backup, and that was then ended, must not seem new. */
export async function keepGivenSecretsEnded(scope: Scope, newer: RecordReader): Promise<void> {
  const { change, workspace } = scope;
  const credentials = [...(await newer.list(CREDENTIALS, workspace)).values()];
  const lasting = new Set(credentials.filter((each) => !each.expires_at).map(({ hash }) => hash));
  for (const [id, given] of await newer.list(MEMORY, workspace, 'given_secret/')) {
    if (!lasting.has(given.hash as string)) await change.set(MEMORY, { workspace, id }, given);
  }
}
