import { SYSTEM } from '@toolgate/contracts/common';
import { CONNECTIONS, SIGN_INS } from '@toolgate/contracts/connector';
import { FORMER_CONNECTIONS } from '@toolgate/contracts/workspace';
import type { CarryOver, Restoration } from '@toolgate/service';
import { deleteConnection } from '../operations/store';
import { REVOCATIONS, SEALED_GRANTS } from '../sign-in/grants';
import { eraseUnshelved, SHELVES } from '../upstream/knowledge-base/store';
import { repeatDocumentRemovals } from './documents';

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
 * A removed connection comes back as any setting does, but without its documents. A personal one
 * holds its person's own credential, and does not come back.
 */
async function followRemovals({ restored, replaced, reportEnded }: Restoration): Promise<void> {
  const removals = (await replaced?.records.listEverywhere(FORMER_CONNECTIONS)) ?? [];
  for (const { value: removal, ...place } of removals) {
    const { workspace, id } = place;
    await restored.records.change(SYSTEM, async (change) => {
      if (removal.at <= ((await change.get(FORMER_CONNECTIONS, workspace, id))?.at ?? 0)) return;
      const shelf = await change.get(SHELVES, workspace, id);
      if (shelf) reportEnded('documents', { workspace, id: `${id}/*` });
      await change.set(SHELVES, place, undefined);
      if ((await change.get(CONNECTIONS, workspace, id))?.personal_to === undefined) return;
      await deleteConnection(change, place);
      reportEnded('personal connections', place);
    });
  }
}

export const carryOver: CarryOver = {
  reads: ['documents'],

  async run(restoration) {
    // A link that starts a sign-in works once, and may have been used since.
    await restoration.restored.database.storedAs('sign_in_attempts').deleteMany({});
    await endSignIns(restoration);
    await keepRevoking(restoration);
    await followRemovals(restoration);
    await repeatDocumentRemovals(restoration);
    await eraseUnshelved(restoration.restored);
  },
};
