// MongoDB's own files do not open in an older mongod, so a sample holds its collections as JSON.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDate } from 'node:util/types';
import { jetstreamManager, type JetStreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator, nanos } from '@nats-io/transport-node';
import { DAY_MS, MINUTE_MS } from '@toolgate/contracts/primitives';
import { embeddedNatsLogin, startMongo, startNats } from '@toolgate/servers';
import mongoose, { type mongo } from 'mongoose';

export const BODY_STREAM = 'TOOLGATE_BODIES';

const { EJSON, Double, Long } = mongoose.mongo.BSON;
const EXACT_TYPES = { promoteValues: false };
const dumpIn = (dataDir: string) => join(dataDir, 'mongodb', 'collections.json');

/** Nothing else may be running on the data directory. */
export async function withDatabase(dataDir: string, use: (db: mongo.Db) => Promise<void>) {
  const server = await startMongo({ dataDir, onProgress: console.error });
  const client = new mongoose.mongo.MongoClient(server.url);
  try {
    // Else it would delete what is overdue before `postponeDeadlines` has run.
    await client.db('admin').command({ setParameter: 1, ttlMonitorEnabled: false });
    await use(client.db('toolgate'));
  } finally {
    await client.close();
    await server.stop();
  }
}

/** Reaches the NATS that is running on the data directory. */
export async function withJetStream<Value>(
  dataDir: string,
  use: (jetstream: JetStreamManager) => Promise<Value>,
) {
  const { url, creds } = await embeddedNatsLogin(dataDir);
  const authenticator = credsAuthenticator(Buffer.from(creds));
  const nats = await connect({ servers: url, authenticator });
  return use(await jetstreamManager(nats)).finally(() => nats.close());
}

/**
 * NATS drops a large body after 30 days, by a clock that no test can set. So a sample's stream has
 * no age limit, and this stores the same bytes at the same sequences, today, and puts the limit back.
 */
export async function renewBodies(dataDir: string) {
  const server = await startNats({ dataDir, onProgress: console.error });
  await withJetStream(dataDir, async (manager) => {
    const { streams } = manager;
    const { config, state } = await streams.info(BODY_STREAM);
    const chunks = new Map();
    for (let seq = state.first_seq; seq <= state.last_seq; seq += 1) {
      chunks.set(seq, await streams.getMessage(BODY_STREAM, { seq }));
    }
    await streams.delete(BODY_STREAM);
    await streams.add({ ...config, max_age: nanos(30 * DAY_MS) });
    for (let seq = 1; seq <= state.last_seq; seq += 1) {
      const { data, header } = chunks.get(seq) ?? {};
      await manager.jetstream().publish(config.subjects[0], data, { headers: header });
    }
  }).finally(server.stop);
}

export async function replaceDatabaseWithDump(dataDir: string) {
  await withDatabase(dataDir, async (db) => {
    const dump = [];
    for (const { name, options } of await db.listCollections({}, { nameOnly: false }).toArray()) {
      const indexes = await db.collection(name).indexes();
      const documents = await db.collection(name).find({}, EXACT_TYPES).toArray();
      dump.push({ name, options, indexes, documents });
    }
    await writeFile(dumpIn(dataDir), EJSON.stringify(dump, { relaxed: false }));
  });
  await rm(join(dataDir, 'mongodb', 'db'), { recursive: true });
}

export async function loadDump(dataDir: string, db: mongo.Db) {
  const dump = EJSON.parse(await readFile(dumpIn(dataDir), 'utf8'), { relaxed: false });
  for (const { name, options, indexes, documents } of dump) {
    await db.command({ create: name, ...options });
    const own = indexes.filter((index) => index.name !== '_id_');
    if (own.length > 0) await db.command({ createIndexes: name, indexes: own });
    if (documents.length > 0) await db.collection(name).insertMany(documents);
  }
}

/**
 * Makes each deadline as far off as it was when the sample was written, so that no proposal lapses
 * and no record expires in the repository. Past times, and the signed audit log, stay as they are.
 */
export async function postponeDeadlines(db: mongo.Db, writtenAt: number) {
  const ageMs = Date.now() - writtenAt;
  // What is due sooner is a lease or a retry, which should be overdue after any stop.
  const isDeadline = (time: number) =>
    time > writtenAt + 5 * MINUTE_MS && time < writtenAt + 400 * DAY_MS;

  function postponed(value: unknown): unknown {
    if (isDate(value)) return isDeadline(+value) ? new Date(+value + ageMs) : value;
    if (value instanceof Double) return isDeadline(+value) ? new Double(+value + ageMs) : value;
    if (value instanceof Long) return isDeadline(value.toNumber()) ? value.add(ageMs) : value;
    if (Array.isArray(value)) return value.map(postponed);
    if (value === null || typeof value !== 'object' || '_bsontype' in value) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, postponed(each)]));
  }

  for (const collection of await db.collections()) {
    if (/^audit_(log|checkpoints)/.test(collection.collectionName)) continue;
    for (const document of await collection.find({}, EXACT_TYPES).toArray()) {
      await collection.replaceOne({ _id: document._id }, postponed(document) as mongo.Document);
    }
  }
}
