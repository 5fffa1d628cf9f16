import { recordKind } from '@toolgate/contracts/common';
import type { DocumentView } from '@toolgate/contracts/connector';
import { perRecord, Schema, type Database, type StoredData } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { z } from 'zod';

const Shelf = z.strictObject({ id: z.string(), documents: z.int(), characters: z.int() });
export type Shelf = z.infer<typeof Shelf>;

/**
 * By connection id. Documents belong to a shelf, which goes with its connection, so a later
 * connection with the same id never sees them.
 */
export const SHELVES = recordKind({
  name: 'shelf',
  owner: 'connector',
  schema: Shelf,
  private: true,
});

export interface StoredDocument extends DocumentView {
  workspace: string;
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
 * Deletes the documents of removed connections. Shelves are read last, or a new one could look
 * removed.
 */
export async function eraseUnshelved({ database, records }: StoredData): Promise<void> {
  const documents = await documentsIn(database);
  const inUse = await documents.distinct('shelf');
  if (inUse.length === 0) return;
  const remaining = new Set((await records.listEverywhere(SHELVES)).map(({ value }) => value.id));
  for (const shelf of inUse) if (!remaining.has(shelf)) await documents.deleteMany({ shelf });
}
