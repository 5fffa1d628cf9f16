import type { DocumentView } from '@toolgate/contracts/connector';
import { perRecord, Schema, type Database, type StoredData } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { z } from 'zod';
import { privateRecords } from '../../adapter';

const DocumentSet = z.strictObject({ id: z.string(), documents: z.int(), characters: z.int() });
export type DocumentSet = z.infer<typeof DocumentSet>;

/**
 * By connection id. Documents belong to a set, which goes with its connection, so a later
 * connection with the same id never sees them.
 */
export const DOCUMENT_SETS = privateRecords('shelf', DocumentSet);

export interface StoredDocument extends DocumentView {
  workspace: string;
  /** The id of its `DocumentSet`. */
  shelf: string;
  text: string;
  /** Set if it has words that the text index cannot tell apart. A search reads these documents. */
  is_unspaced?: true;
}

export type Documents = mongo.Collection<StoredDocument>;

export const TITLE_WEIGHT = 3;

export const documentsIn = perRecord((database: Database): Promise<Documents> => {
  const schema = new Schema<StoredDocument>({
    workspace: { type: String, index: true },
    shelf: String,
    document_id: String,
    title: String,
    text: String,
    is_unspaced: Boolean,
    characters: Number,
    added_by: String,
    updated_at: String,
  });
  schema.index({ shelf: 1, document_id: 1 }, { unique: true });
  schema.index({ shelf: 1, title: 'text', text: 'text' }, { weights: { title: TITLE_WEIGHT } });
  schema.index({ shelf: 1, is_unspaced: 1 }, { partialFilterExpression: { is_unspaced: true } });
  return database.bulkCollection('documents', schema);
});

/**
 * Deletes the documents of removed connections. The sets are read last, or a new one could look
 * removed.
 */
export async function eraseOrphanDocuments({ database, records }: StoredData): Promise<void> {
  const documents = await documentsIn(database);
  const inUse = await documents.distinct('shelf');
  if (inUse.length === 0) return;
  const remaining = new Set(
    (await records.listEverywhere(DOCUMENT_SETS)).map(({ value }) => value.id),
  );
  for (const id of inUse) if (!remaining.has(id)) await documents.deleteMany({ shelf: id });
}
