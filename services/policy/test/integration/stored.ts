import type { TestToolgate } from '@toolgate/testing';
import mongoose from 'mongoose';

/** Every document in the database, as text, by collection. */
export async function everythingStored({ env }: TestToolgate): Promise<Record<string, string>> {
  const client = new mongoose.mongo.MongoClient(env.MONGODB_URL as string);
  try {
    const stored: Record<string, string> = {};
    for (const collection of await client.db().collections()) {
      // Raw BSON, so that text within binary fields shows too.
      const documents = await collection.find({}, { raw: true }).toArray();
      stored[collection.collectionName] = Buffer.concat(documents as never).toString();
    }
    return stored;
  } finally {
    await client.close();
  }
}
