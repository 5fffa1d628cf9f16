import { batchWhileBusy } from '@toolgate/bus';
import { isDuplicateKey } from '@toolgate/durable';
import type { mongo } from 'mongoose';

/**
 * Makes a function that inserts a document unless its id is taken, and answers with the one that
 * is stored. Documents that come while a write is under way share the next one.
 */
export function firstCome<Document extends { _id: string }>(
  collection: mongo.Collection<Document>,
): (document: Document) => Promise<Document> {
  const insert = batchWhileBusy(async (documents: Document[]) => {
    try {
      await collection.insertMany(documents as mongo.OptionalUnlessRequiredId<Document>[], {
        ordered: false,
      });
      return undefined;
    } catch (error) {
      if (!isDuplicateKey(error)) throw error;
      const ids = [...new Set(documents.map(({ _id }) => _id))];
      const filter = { _id: { $in: ids } } as mongo.Filter<Document>;
      const stored = await collection.find<Document>(filter).toArray();
      if (stored.length < ids.length) throw error;
      return new Map(stored.map((document) => [document._id, document]));
    }
  });
  return async (document) => (await insert(document))?.get(document._id) ?? document;
}
