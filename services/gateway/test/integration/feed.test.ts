import { once } from 'node:events';
import { connect } from 'node:net';
import { ToolgateClient } from '@toolgate/client';
import { FeedMessage } from '@toolgate/contracts/gateway';
import { secretOf, startScriptedToolgate, waitFor, type ScriptedToolgate } from '@toolgate/testing';

let world: ScriptedToolgate;
const clients: ToolgateClient[] = [];

beforeAll(async () => {
  world = await startScriptedToolgate();
});
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
afterAll(() => world.stop());

async function follow(id: string, cursor?: string) {
  const client = new ToolgateClient({ url: world.toolgate.url, token: secretOf(id) });
  clients.push(client);
  const got = { approvals: [], removed: [], calls: [], errors: [] };
  const subscription = client.subscribe({
    cursor,
    onApproval: (approval) => got.approvals.push(approval),
    onRemoved: (removed) => got.removed.push(removed),
    onCall: (call) => got.calls.push(call),
    onError: (error) => got.errors.push(error.problem.code),
  });
  await subscription.ready;
  const statesOf = (call) =>
    got.approvals
      .filter(({ call_id }) => call_id === call.id)
      .map((a) => a.call_status ?? a.status);
  return { ...got, subscription, statesOf };
}

const propose = (agent: string, text: string) => world.as(agent).call('notes__save_note', { text });

test('a person gets what is pending first, then each change, and nothing of others', async () => {
  const before = await propose('aide', 'before');
  const [cleo, ada, dan] = await Promise.all([follow('cleo'), follow('ada'), follow('dan')]);
  expect(cleo.approvals).toMatchObject([{ call_id: before.id, arguments: { text: 'before' } }]);

  const after = await propose('aide', 'after');
  await waitFor(() => cleo.statesOf(after).length > 0);
  await world.as('cleo').answer(before.approval.id, 'decline');
  await world.as('cleo').answer(after.approval.id, 'approve');
  await waitFor(() => cleo.statesOf(after).includes('succeeded'));
  expect(cleo.statesOf(before)).toEqual(['pending', 'declined']);

  const unattended = await propose('novice', 'unattended');
  await waitFor(() => ada.statesOf(unattended).length > 0);
  expect(ada.approvals).toHaveLength(1);
  expect(dan.approvals).toEqual([]);
});

test('a cursor brings what began and ended while the subscriber was away', async () => {
  const first = await follow('cleo');
  first.subscription.close();
  const call = await propose('aide', 'while away');
  await world.as('cleo').answer(call.approval.id, 'approve');
  await world.ended('aide', call);

  const [cleo, aide, novice] = await Promise.all(
    ['cleo', 'aide', 'novice'].map((id) => follow(id, first.subscription.cursor)),
  );
  await waitFor(() => cleo.statesOf(call).includes('succeeded'));
  await waitFor(() => aide.calls.some(({ id, result }) => id === call.id && result));
  expect(novice.calls).toEqual([]);
});

test('a subscription goes on through a crash of Toolgate, and repeats nothing', async () => {
  const cleo = await follow('cleo');
  const waiting = await propose('aide', 'through a crash');
  await waitFor(() => cleo.statesOf(waiting).length > 0);
  await world.toolgate.restart({ signal: 'SIGKILL' });
  await world.as('cleo').answer(waiting.approval.id, 'decline');
  await waitFor(() => cleo.statesOf(waiting).length > 1);
  expect(cleo.statesOf(waiting)).toEqual(['pending', 'declined']);
});

test('the stream is plain server-sent events, and a bad cursor or token is refused', async () => {
  const headers = { authorization: `Bearer ${secretOf('dan')}` };
  const response = await fetch(`${world.toolgate.url}/v1/feed`, { headers });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const [, id, data] = /^id: (\d+)\ndata: (.*)\n\n/.exec((await reader.read()).value);
  await reader.cancel();
  expect(FeedMessage.parse(JSON.parse(data))).toEqual({ type: 'ready', cursor: id });

  expect((await world.toolgate.fetch('/v1/feed?cursor=x', { headers })).status).toBe(400);
  expect((await world.toolgate.fetch('/v1/feed')).status).toBe(401);
});

test('a subscriber that stops reading is dropped, and its neighbour goes on', async () => {
  const cleo = await follow('cleo');
  const socket = connect(Number(new URL(world.toolgate.url).port), '127.0.0.1');
  socket.write(
    `GET /v1/feed HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${secretOf('cleo')}\r\n\r\n`,
  );
  await once(socket, 'readable');
  const size = 3_000_000;
  for (let index = 0; index < 6; index += 1) {
    const call = await propose('aide', `${index}`.repeat(size));
    await waitFor(() => cleo.statesOf(call).length > 0);
    await world.as('cleo').answer(call.approval.id, 'decline');
    await waitFor(() => cleo.statesOf(call).length > 1);
  }
  let bytes = 0;
  socket.on('data', (chunk) => (bytes += chunk.length)).on('error', () => undefined);
  await new Promise((resolve) => socket.on('close', resolve));
  expect(bytes).toBeLessThan(12 * size);
});

test('a change of role changes the queue, and a removed person’s feed ends', async () => {
  const ben = await follow('ben');
  const call = await propose('novice', 'for admins');
  await waitFor(() => ben.statesOf(call).length > 0);
  await world.as('ada').run('people.update', { id: 'ben', role: 'member' });
  await waitFor(() => ben.removed.includes(call.approval.id));

  await world.as('ada').run('people.remove', { id: 'ben' });
  await waitFor(() => ben.errors.length > 0);
  expect(ben.errors).toEqual(['unauthenticated']);
});
