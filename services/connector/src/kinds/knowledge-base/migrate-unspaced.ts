import type { Migration } from '@toolgate/service';
import { UNSPACED } from '@toolgate/text';
import type { StoredDocument } from './store';

/** A document may be 3 MB, and a step is one transaction. */
const PAGE = 10;

/** Marks the documents that were stored before a search read unspaced text. */
export const migrateUnspacedDocuments: Migration = async ({
  collection,
  session,
  cursor = '/',
}) => {
  const documents = collection<StoredDocument>('documents');
  const [shelf = '', document_id = ''] = cursor.split('/');
  const later = [{ shelf, document_id: { $gt: document_id } }, { shelf: { $gt: shelf } }];
  const page = await documents
    .find({ $or: later }, { sort: { shelf: 1, document_id: 1 }, limit: PAGE, session })
    .project<Pick<StoredDocument, 'shelf' | 'document_id'>>({ _id: 0, shelf: 1, document_id: 1 })
    .toArray();
  const last = page.at(-1);
  if (last === undefined) return undefined;
  const holds = { $regex: UNSPACED };
  await documents.updateMany(
    { $and: [{ $or: page }, { $or: [{ title: holds }, { text: holds }] }] },
    { $set: { is_unspaced: true } },
    { session },
  );
  return `${last.shelf}/${last.document_id}`;
};
