import { openBackstage, type Backstage, type TestToolgate } from '@toolgate/testing';
import { mongo } from 'mongoose';

let backstage: Promise<Backstage> | undefined;
afterAll(async () => (await backstage)?.close());

/**
 * The documents of the file's Toolgate that hold any of these words, or all of them. Each is a line
 * that starts with its collection's name.
 */
export async function dumpDatabase(toolgate: TestToolgate, words = ['']): Promise<string[]> {
  const { database } = await (backstage ??= openBackstage(toolgate.env));
  const collections = await database.listCollections({}, { nameOnly: true }).toArray();
  const everything = collections.map(({ name }) => ({
    $unionWith: { coll: name, pipeline: [{ $replaceWith: { name, document: '$$ROOT' } }] },
  }));
  const found = database.aggregate<Buffer>([{ $documents: [] }, ...everything], {
    raw: true,
    batchSize: 100_000,
  });
  return (await found.toArray())
    .filter((bytes) => words.some((word) => bytes.includes(word)))
    .map((bytes) => mongo.BSON.deserialize(bytes))
    .map(({ name, document }) => `${name} ${JSON.stringify(document)}`)
    .sort();
}
