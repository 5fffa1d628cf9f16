import { readFileSync } from 'node:fs';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { createUser, encodeUser, fmtCreds, fromSeed } from '@nats-io/jwt';
import { connect, credsAuthenticator, nanos } from '@nats-io/transport-node';
import { EVERY_CALL_SUBJECT } from '@toolgate/contracts/calls';
import { startNats } from '@toolgate/servers';
import { clearedEvent, temporaryDirectory } from '@toolgate/testing';
import { pino } from 'pino';
import { Bus, permissionsFor } from '../../src';
import { connectNats } from '../../src/connection';
import { ensureBucket } from '../../src/jetstream/key-values';
import { BODY_STREAM, CALL_STREAM } from '../../src/jetstream/streams';

const KEEPER = { serves: 'audit', feeds: ['shared'], followsCalls: true, keepsStreams: true };

let dataDir, server, admin, manager, buses;

beforeEach(async () => {
  dataDir = temporaryDirectory();
  server = await startNats({ dataDir, onProgress: console.error });
  const authenticator = credsAuthenticator(Buffer.from(server.creds));
  admin = await connect({ servers: server.url, authenticator });
  manager = await jetstreamManager(admin);
  buses = [];
});

afterEach(async () => {
  await Promise.all([admin, ...buses].map((client) => client.close()));
  await server.stop();
});

/** Joins with no more rights than a deployed service has. */
async function join(use) {
  const account = fromSeed(readFileSync(`${dataDir}/nats/services.seed`));
  const user = createUser();
  const name = `toolgate-${use.serves}`;
  const token = await encodeUser(name, user, account, permissionsFor({ name, asks: [], ...use }));
  const creds = Buffer.from(fmtCreds(token, user)).toString();
  const replicas = use.keepsStreams ? 1 : undefined;
  const log = pino({ level: 'silent' });
  const bus = await Bus.connect({ url: server.url, creds, replicas, name, log });
  buses.push(bus);
  return bus;
}

test('a reader whose settings have changed is updated, and keeps its place', async () => {
  const { calls } = await join(KEEPER);
  await calls.publish({ event: clearedEvent('handled'), body: '{}' });
  await calls.publish({ event: clearedEvent('waiting'), body: '{}' });
  const { config } = await manager.consumers.info(CALL_STREAM, 'shared');
  await manager.consumers.update(CALL_STREAM, 'shared', {
    ack_wait: nanos(60_000),
    max_ack_pending: 7,
    filter_subject: EVERY_CALL_SUBJECT,
  });
  await (await (await jetstream(admin).consumers.get(CALL_STREAM, 'shared')).next()).ackAck();

  await join(KEEPER);
  expect(await manager.consumers.info(CALL_STREAM, 'shared')).toMatchObject({
    config,
    ack_floor: { stream_seq: 1 },
    num_pending: 1,
  });
});

test('a stream whose settings have changed is updated, and keeps its messages and the operator’s limits', async () => {
  await (await join(KEEPER)).bodies.store('"kept"');
  const { config } = await manager.streams.info(BODY_STREAM);
  await manager.streams.update(BODY_STREAM, { max_age: nanos(3_600_000), max_bytes: 1_000_000 });

  await join(KEEPER);
  expect(await manager.streams.info(BODY_STREAM)).toMatchObject({
    config: { ...config, max_bytes: 1_000_000 },
    state: { messages: 1 },
  });
});

describe('the values that release 0.1.0 kept in a stream', () => {
  beforeEach(async () => {
    const stream = { name: 'TOOLGATE_MARKS', subjects: ['toolgate.marks.>'] };
    await manager.streams.add({ ...stream, max_msgs_per_subject: 1, discard: 'new' });
    const keep = (key, value) =>
      jetstream(admin).publish(`toolgate.marks.${key}`, JSON.stringify(value));
    await keep('checkpoint._acme', { sequence: 1 });
    await keep('checkpoint._acme', { sequence: 2 });
    await keep('checkpoint._', { sequence: 3 });
    await keep('restore._begun', 0);
  });

  test('are carried over once, however many replicas start', async () => {
    const [{ keyValues }] = await Promise.all([join(KEEPER), join(KEEPER), join(KEEPER)]);
    expect((await keyValues.namesIn('checkpoint')).sort()).toEqual(['', 'acme']);
    expect(await keyValues.get('checkpoint', 'acme')).toEqual({ sequence: 2 });
    expect(await keyValues.get('checkpoint', '')).toEqual({ sequence: 3 });

    await keyValues.put('checkpoint', 'acme', { sequence: 4 });
    await join(KEEPER);
    expect(await keyValues.get('checkpoint', 'acme')).toEqual({ sequence: 4 });
  });

  test('do not replace what a faster replica has stored since', async () => {
    const log = pino({ level: 'silent' });
    const slow = await connectNats({ url: server.url, creds: server.creds, name: 'slow', log });
    buses.push(slow.connection);
    const { streams } = slow.manager;
    const getMessage = streams.getMessage.bind(streams);
    let faster;
    streams.getMessage = async (stream, query) => {
      const message = await getMessage(stream, query);
      if (query.last_by_subj === 'toolgate.marks.checkpoint._acme') {
        faster = await join(KEEPER);
        await faster.keyValues.put('checkpoint', 'acme', { sequence: 4 });
      }
      return message;
    };

    await ensureBucket(slow, 1);
    expect(await faster.keyValues.get('checkpoint', 'acme')).toEqual({ sequence: 4 });
  });

  test('keep a restore that had begun from dropping newer calls', async () => {
    const waiting = (await join({ serves: 'policy' })).restores.untilDropped('begun');
    const { calls, restores } = await join(KEEPER);
    await calls.publish({ event: clearedEvent('newer'), body: '{}' });
    await Promise.all([restores.dropCallsBefore('begun'), waiting]);
    expect(await calls.head()).toMatchObject({ first: 1, last: 1 });

    await restores.dropCallsBefore('another');
    expect(await calls.head()).toMatchObject({ first: 2, last: 1 });
  });
});

test('only the service that keeps the streams may write a value', async () => {
  await join(KEEPER);
  const { keyValues } = await join({ serves: 'policy' });
  await expect(keyValues.put('checkpoint', 'acme', {})).rejects.toThrow(/permission/i);
});
