import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import { findProgram, MONGO_RECIPE, NATS_RECIPE } from '@toolgate/servers';
import { mongo } from 'mongoose';
import { startInContainer } from '../../src/containers';
import { temporaryDirectory } from '../../src/temporary-directory';
import { waitFor } from '../../src/wait-for';

let published: number[];

/** Stands in for Docker: the real server, in a new folder, with only what a container is given. */
const engine = {
  bind: '127.0.0.1',
  host: '127.0.0.1',
  async run({ program, args, files, ports, readyLogLine }) {
    published = ports;
    const cwd = temporaryDirectory();
    mkdirSync(join(cwd, 'db'));
    for (const [name, text] of files) writeFileSync(join(cwd, name), text, { mode: 0o600 });
    const child = spawn(await findProgram(program, console.error), args, { cwd });
    const closed = once(child, 'close');
    let log = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
    await waitFor(() => log.includes(readyLogLine) || child.exitCode !== null);
    if (child.exitCode !== null) throw new Error(log);
    return { stop: () => (child.kill('SIGKILL'), closed) };
  },
};

const portOf = (url: string) => Number(new URL(url).port);

test('NATS in a container admits only the credentials that it gives, and publishes both ports', async () => {
  const { url, creds, clients, stop } = await startInContainer(NATS_RECIPE, engine);
  try {
    expect(published).toEqual([portOf(url), portOf(clients.websocketUrl)]);
    await expect(connect({ servers: url })).rejects.toThrow(/authorization/i);
    const authenticator = credsAuthenticator(Buffer.from(creds));
    const nats = await connect({ servers: url, authenticator });
    await (await jetstreamManager(nats)).streams.add({ name: 'KEPT', subjects: ['kept'] });
    await nats.close();
  } finally {
    await stop();
  }
});

test('MongoDB in a container takes writes, and only with its password', async () => {
  const { url, stop } = await startInContainer(MONGO_RECIPE, engine);
  async function write(address: string) {
    const client = new mongo.MongoClient(address);
    await client
      .db('test')
      .collection('kept')
      .insertOne({})
      .finally(() => client.close());
  }
  try {
    expect(published).toEqual([portOf(url)]);
    await write(url);
    await expect(write(url.replace(/\/\/.*@/, '//'))).rejects.toThrow('requires authentication');
  } finally {
    await stop();
  }
});
