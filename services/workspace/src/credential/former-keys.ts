import { DAY_MS } from '@toolgate/contracts/primitives';
import { FORMER_KEYS, type FormerKey } from '@toolgate/contracts/workspace';
import type { Change } from '@toolgate/service';
import type { Place } from '../records';

/** Longer than any proposal can wait. */
const KEPT_MS = 40 * DAY_MS;

/** Notes how a key ended, and answers with the ids of the keys that it had replaced. */
async function note(change: Change, key: Place, former: FormerKey): Promise<string[]> {
  const { workspace } = key;
  const replaced: string[] = [];
  for (const [id, { at, replaced_by }] of await change.list(FORMER_KEYS, workspace)) {
    if (at < former.at - KEPT_MS)
      await change.set(FORMER_KEYS, { workspace, id }, undefined, false);
    else if (replaced_by === key.id) replaced.push(id);
  }
  await change.set(FORMER_KEYS, key, former, false);
  return replaced;
}

/** The key's open calls, inherited ones too, now end only if its successor is revoked. */
export async function noteReplaced(change: Change, key: Place, successor: string): Promise<void> {
  const former = { at: Date.now(), replaced_by: successor };
  for (const id of await note(change, key, former)) {
    await change.set(FORMER_KEYS, { ...key, id }, former, false);
  }
}

/** Ends the key's open calls, and those that it had taken over from keys that no longer work. */
export async function noteRevoked(
  change: Change,
  key: Place,
  stillWorks: (keyId: string) => boolean,
): Promise<void> {
  const former = { at: Date.now() };
  for (const id of await note(change, key, former)) {
    await change.set(FORMER_KEYS, { ...key, id }, stillWorks(id) ? undefined : former, false);
  }
}

/** The same for every key of a workspace, in one pass: no replaced key has a successor left. */
export async function noteAllRevoked(
  change: Change,
  workspace: string,
  keyIds: string[],
): Promise<void> {
  const former = { at: Date.now() };
  const replaced = [...(await change.list(FORMER_KEYS, workspace))]
    .filter(([, { replaced_by }]) => replaced_by !== undefined)
    .map(([id]) => id);
  for (const id of [...keyIds, ...replaced]) {
    await change.set(FORMER_KEYS, { workspace, id }, former, false);
  }
}
