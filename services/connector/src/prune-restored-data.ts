import { CONNECTIONS, SIGN_INS } from '@toolgate/contracts/connector';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { FORMER_CONNECTIONS } from '@toolgate/contracts/workspace';
import type { RestorePruner, Restoration } from '@toolgate/service';
import type { Adapters, Place } from './adapter';
import { REVOCATIONS, SEALED_GRANTS } from './sign-in/grants';
import { deleteConnection } from './stored-connections/store';

/**
 * The vendor is not asked to revoke these. Either it was asked when the sign-in ended, or this is
 * a copy of a deployment that still uses the same tokens.
 */
async function endSignIns(restoration: Restoration): Promise<void> {
  const { restored, newer, endsKeys, reportEnded } = restoration;
  for (const { value: signIn, ...place } of await restored.records.listEverywhere(SIGN_INS)) {
    const later = await newer?.records.get(SIGN_INS, place.workspace, place.id);
    const hasEnded = newer ? later?.linked_at !== signIn.linked_at : endsKeys;
    if (!hasEnded) continue;
    await restored.records.change(SYSTEM, async (change) => {
      await change.set(SEALED_GRANTS, place, undefined);
      await change.set(SIGN_INS, place, undefined);
    });
    reportEnded('vendor sign-ins', place);
  }
}

/** Those that a vendor has yet to confirm are tried again. */
async function keepRevoking({ restored, newer }: Restoration): Promise<void> {
  for (const { value, ...place } of (await newer?.records.listEverywhere(REVOCATIONS)) ?? []) {
    await restored.records.change(SYSTEM, (change) => change.set(REVOCATIONS, place, value));
  }
}

/**
 * Answers with the connections that were removed after the backup. They come back as any setting
 * does, except for personal ones, which hold their person's own credential.
 */
async function followRemovals(
  { restored, replaced, reportEnded }: Restoration,
  adapters: Adapters,
): Promise<Place[]> {
  const removed: Place[] = [];
  const removals = (await replaced?.records.listEverywhere(FORMER_CONNECTIONS)) ?? [];
  for (const { value: removal, ...place } of removals) {
    const { workspace, id } = place;
    const known = await restored.records.get(FORMER_CONNECTIONS, workspace, id);
    if (removal.at <= (known?.at ?? 0)) continue;
    removed.push(place);
    const connection = await restored.records.get(CONNECTIONS, workspace, id);
    if (connection?.personal_to === undefined) continue;
    await restored.records.change(SYSTEM, (change) => deleteConnection(change, adapters, place));
    reportEnded('personal connections', place);
  }
  return removed;
}

/** Keeps a restore from bringing back the sign-ins and data that were ended after its backup. */
export function restorePrunerFor(adapters: Adapters): RestorePruner {
  const ofKinds = Object.values(adapters).flatMap(
    ({ storage }) => storage?.pruneRestoredData ?? [],
  );
  return {
    reads: ofKinds.flatMap(({ reads = [] }) => reads),

    async run(restoration) {
      // A link that starts a sign-in works once, and may have been used since.
      await restoration.restored.database.storedAs('sign_in_attempts').deleteMany({});
      await endSignIns(restoration);
      await keepRevoking(restoration);
      const removed = await followRemovals(restoration, adapters);
      for (const kind of ofKinds) await kind.run(restoration, removed);
    },
  };
}
