import { SYSTEM } from '@toolgate/contracts/primitives';
import type { Restoration, StoredData } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Place } from '../../adapter';
import { eraseOrphanDocuments, DOCUMENT_SETS, type Documents, type DocumentSet } from './store';

const documentsOf = ({ database }: StoredData): Documents => database.storedAs('documents');

/**
 * MongoDB's ids of a set's documents, which an edit keeps and a later namesake does not. It answers
 * with nothing if some were lost without being removed, which is what a restore is there to repair.
 */
async function idsOn(data: StoredData, set: DocumentSet): Promise<mongo.ObjectId[] | undefined> {
  const ids = await documentsOf(data).distinct('_id', { shelf: set.id });
  return ids.length === set.documents ? ids : undefined;
}

/** Removes again the Knowledge Base documents that were removed after the backup. */
async function repeatDocumentRemovals(restoration: Restoration): Promise<void> {
  const { restored, newer, reportEnded } = restoration;
  if (newer === undefined) return;
  const documents = documentsOf(restored);
  for (const { value: set, ...place } of await restored.records.listEverywhere(DOCUMENT_SETS)) {
    const { workspace, id } = place;
    const later = await newer.records.get(DOCUMENT_SETS, workspace, id);
    const remaining = later?.id === set.id ? await idsOn(newer, later) : undefined;
    if (remaining === undefined) continue;

    const gone = { shelf: set.id, _id: { $nin: remaining } };
    const removed = await documents.find(gone, { projection: { text: 0 } }).toArray();
    if (removed.length === 0) continue;
    await documents.deleteMany(gone);
    await restored.records.change(SYSTEM, async (change) => {
      const left = { ...set };
      for (const { document_id, characters } of removed) {
        left.documents -= 1;
        left.characters -= characters;
        const target = `${id}/${document_id}`;
        change.note(workspace, { action: 'document.removed', target });
        reportEnded('documents', { workspace, id: target });
      }
      await change.set(DOCUMENT_SETS, place, left);
    });
  }
}

/** A removed connection comes back without its documents, and removed documents stay removed. */
export async function pruneRestoredDocuments(
  restoration: Restoration,
  removed: Place[],
): Promise<void> {
  const { restored, reportEnded } = restoration;
  for (const { workspace, id } of removed) {
    if ((await restored.records.get(DOCUMENT_SETS, workspace, id)) === undefined) continue;
    await restored.records.change(SYSTEM, (change) =>
      change.set(DOCUMENT_SETS, { workspace, id }, undefined),
    );
    reportEnded('documents', { workspace, id: `${id}/*` });
  }
  await repeatDocumentRemovals(restoration);
  await eraseOrphanDocuments(restored);
}
