import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { approve } from '@toolgate/contracts/approval';
import { verifyAudit } from '@toolgate/contracts/audit';
import { updateAgent } from '@toolgate/contracts/workspace';
import { startNats } from '@toolgate/servers';
import { secretOf, startScriptedToolgate, temporaryDirectory, waitFor } from '@toolgate/testing';

const dataDir = temporaryDirectory();
let nats, world;

/** One address for a server that takes a new port with each start. */
const relay = createServer((socket) => {
  if (nats === undefined) return void socket.destroy();
  const server = connect(Number(new URL(nats.url).port), '127.0.0.1');
  pipeline(socket, server, socket, () => undefined);
});
const startServer = async () => (nats = await startNats({ dataDir, onProgress: console.error }));

beforeAll(async () => {
  await Promise.all([startServer(), once(relay.listen(0, '127.0.0.1'), 'listening')]);
  const NATS_CREDS = join(dataDir, 'test.creds');
  writeFileSync(NATS_CREDS, nats.creds);
  world = await startScriptedToolgate({
    env: {
      NATS_URL: `nats://127.0.0.1:${relay.address().port}`,
      NATS_CREDS,
      // The usual settings for bus clients belong to another server.
      NATS_CLIENTS_SIGNING_KEY: undefined,
      NATS_PUBLIC_URLS: undefined,
      NATS_WEBSOCKET_URL: undefined,
    },
  });
});

afterAll(async () => {
  await world.stop();
  await nats?.stop();
  relay.close();
});

test('Toolgate refuses calls while NATS is away, loses none, and goes on by itself', async () => {
  const { toolgate, as } = world;
  const readiness = async () => (await toolgate.fetch('/readyz')).status;
  const waiting = await as('novice').call('notes__save_note', { text: 'waiting' });
  const inFlight = as('proven').call('notes__save_note', { text: 'in flight', ms: 1000 });
  await waitFor(() => world.timesSent('in flight'));

  const stopping = nats;
  nats = undefined;
  await stopping.stop();
  await waitFor(async () => (await readiness()) === 503);
  const body = { tool: 'notes__save_note', arguments: { text: 'meanwhile' } };
  expect(await toolgate.fetch('/v1/calls', { token: secretOf('proven'), body })).toMatchObject({
    status: 503,
    body: { error: { code: 'unavailable' } },
  });

  await startServer();
  expect(await world.ended('proven', await inFlight)).toMatchObject({ status: 'succeeded' });
  await waitFor(() => as('ada').run(updateAgent, { id: 'aide', level: 4 }));
  await waitFor(async () => (await readiness()) === 200);
  expect(await as('aide').call('notes__save_note', { text: 'after' })).toMatchObject({
    status: 'succeeded',
  });
  await as('ada').run(approve, { id: waiting.approval.id });
  expect(await world.ended('novice', waiting)).toMatchObject({ status: 'succeeded' });

  expect(['waiting', 'in flight', 'meanwhile', 'after'].map(world.timesSent)).toEqual([1, 1, 0, 1]);
  expect(await as('ada').run(verifyAudit, {})).toMatchObject({ valid: true });
});

test('a call whose storing is not confirmed is neither acknowledged nor refused', async () => {
  const call = (headers, tool = 'notes__save_note') =>
    world.toolgate.fetch('/v1/calls', {
      token: secretOf('proven'),
      headers,
      body: { tool, arguments: { text: 'in doubt' } },
    });
  nats.signal('SIGSTOP');
  const calls = [call({}), call({ 'idempotency-key': 'a' }), call({}, 'notes__get_echo')];
  const [plain, keyed, read] = await Promise.all(calls).finally(() => nats.signal('SIGCONT'));
  const why = expect.stringContaining('It may still run.');
  expect(plain.body).toEqual({ error: expect.objectContaining({ code: 'outcome_unknown', why }) });
  expect(keyed.body).toEqual({ error: expect.objectContaining({ code: 'unavailable', why }) });
  expect(plain.body.error.next_step).toContain('If it is not found, it never runs.');
  expect(read.body.error).toMatchObject({ why, next_step: expect.stringContaining('only reads') });
});
