import { readFileSync } from 'node:fs';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import mongoose from 'mongoose';
import { testServers } from '../../src';

async function leaveTraces({ NATS_URL, NATS_CREDS, MONGODB_URL }) {
  const authenticator = credsAuthenticator(readFileSync(NATS_CREDS));
  const nats = await connect({ servers: NATS_URL, authenticator });
  const { streams } = await jetstreamManager(nats);
  const streamsBefore = (await streams.names().next()).length;
  await streams.add({ name: 'TRACES', subjects: ['traces'] });
  await nats.close();

  const database = await mongoose.createConnection(MONGODB_URL).asPromise();
  const documentsBefore = await database.collection('traces').countDocuments();
  await database.collection('traces').insertOne({});
  await database.close();
  return { streamsBefore, documentsBefore };
}

test("one test's servers hold nothing of another's", async () => {
  const both = await Promise.all([testServers(), testServers()]);
  try {
    for (const { env } of both) {
      expect(await leaveTraces(env)).toEqual({ streamsBefore: 0, documentsBefore: 0 });
    }
  } finally {
    await Promise.all(both.map((servers) => servers.stop()));
  }
});
