import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import { temporaryDirectory } from '@toolgate/testing';
import mongoose from 'mongoose';
import { lockDataDirectory, SetupError, startMongo, startNats } from '../../src';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

const awkwardDirectory = () => join(temporaryDirectory(), `it's "my" $data é`, 'long'.repeat(40));

async function start(startServer, dataDir) {
  const server = await startServer({ dataDir, onProgress: () => {} });
  cleanUps.push(server.stop);
  return server;
}

/** A process that holds both servers, in a process group of its own as under a terminal. */
async function startHost(dataDir) {
  const host = spawn(process.execPath, ['dist/testing/server-host.js', dataDir], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  cleanUps.push(() => host.kill('SIGKILL'));
  const lines = createInterface({ input: host.stdout });
  const [line] = await once(lines, 'line');
  return { host, lines, ...JSON.parse(line) };
}

/** Adds a message to a stream, and gives the number that it then holds. */
async function addMessage({ url, creds }) {
  const authenticator = credsAuthenticator(new TextEncoder().encode(creds));
  const nats = await connect({ servers: url, authenticator });
  await (await jetstreamManager(nats)).streams.add({ name: 'NOTES', subjects: ['notes'] });
  const { seq } = await jetstream(nats).publish('notes', 'hello');
  await nats.close();
  return seq;
}

/** Adds a document in a transaction, and gives the number that the collection then holds. */
async function addDocument({ url }) {
  const client = new mongoose.mongo.MongoClient(url);
  try {
    const notes = client.db('test').collection('notes');
    await client.withSession((session) =>
      session.withTransaction(() => notes.insertOne({}, { session })),
    );
    return await notes.countDocuments();
  } finally {
    await client.close();
  }
}

test('both servers refuse clients without credentials, and keep their secrets private', async () => {
  const dataDir = temporaryDirectory();
  const [nats, mongo] = await Promise.all([start(startNats, dataDir), start(startMongo, dataDir)]);

  await expect(connect({ servers: nats.url })).rejects.toThrow(/authorization/i);
  const stranger = new mongoose.mongo.MongoClient(mongo.url.replace(/\/\/.*@/, '//'));
  cleanUps.push(() => stranger.close());
  await expect(stranger.db('test').collection('notes').findOne()).rejects.toThrow(/authentication/);

  for (const file of ['nats/services.seed', 'mongodb/password', 'mongodb/replica-set.key']) {
    expect(statSync(join(dataDir, file)).mode & 0o777).toBe(0o600);
  }
});

test('Ctrl-C spares the servers, and a start straight after kill -9 finds their data', async () => {
  const dataDir = awkwardDirectory();
  const { host, lines, nats, mongo } = await startHost(dataDir);
  await expect(lockDataDirectory(dataDir)).rejects.toThrow('in use by another Toolgate');

  process.kill(-host.pid, 'SIGINT');
  await once(lines, 'line');
  expect([await addMessage(nats), await addDocument(mongo)]).toEqual([1, 1]);

  host.kill('SIGKILL');
  cleanUps.push((await lockDataDirectory(dataDir)).release);
  const again = await Promise.all([start(startNats, dataDir), start(startMongo, dataDir)]);
  expect([await addMessage(again[0]), await addDocument(again[1])]).toEqual([2, 2]);
  await expect(addMessage(nats)).rejects.toThrow(/refused/i);
});

test("mongod's death is reported, and it recovers though its old port is taken", async () => {
  const dataDir = temporaryDirectory();
  const mongo = await start(startMongo, dataDir);
  await addDocument(mongo);

  process.kill(Number(readFileSync(join(dataDir, 'mongodb/db/mongod.lock'), 'utf8')), 'SIGKILL');
  expect(await mongo.exited).toMatch(/^mongod ended unexpectedly.*server\.log$/);

  const squatter = createServer((socket) => socket.destroy());
  await once(squatter.listen(Number(new URL(mongo.url).port), '127.0.0.1'), 'listening');
  cleanUps.push(() => squatter.close());
  expect(await addDocument(await start(startMongo, dataDir))).toBe(2);
});

test('a server that is stopped is gone, and is not reported as dead', async () => {
  const dataDir = temporaryDirectory();
  const nats = await start(startNats, dataDir);
  const reports = [];
  void nats.exited.then((message) => reports.push(message));

  await nats.stop();
  await expect(addMessage(nats)).rejects.toThrow(/refused/i);
  await start(startNats, dataDir);
  expect(reports).toEqual([]);
});

test.each([
  ['nats-server', startNats, 'nats', 'jetstream', /JetStream/],
  ['mongod', startMongo, 'mongodb/db', 'storage.bson', /BSON/],
])('%s says why it cannot start, and where its log is', async (_, server, folder, file, why) => {
  const dataDir = temporaryDirectory();
  mkdirSync(join(dataDir, folder), { recursive: true });
  writeFileSync(join(dataDir, folder, file), 'damaged');

  const error = await start(server, dataDir).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(why);
  expect(error.message).toMatch(/did not start.*server\.log$/);
});

test('a damaged account key is named', async () => {
  const dataDir = temporaryDirectory();
  mkdirSync(join(dataDir, 'nats'));
  writeFileSync(join(dataDir, 'nats/services.seed'), 'damaged');
  const error = await start(startNats, dataDir).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toContain('services.seed');
});

test('NATS lets in a client that stalls for three seconds as it signs in', async () => {
  const { url, creds } = await start(startNats, temporaryDirectory());
  const sign = credsAuthenticator(new TextEncoder().encode(creds));
  function stallAndSign(nonce) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
    return sign(nonce);
  }
  const nats = await connect({ servers: url, authenticator: stallAndSign });
  await expect(nats.rtt()).resolves.toEqual(expect.any(Number));
  await nats.close();
});
