import { listActivity } from '@toolgate/contracts/audit';
import { getCall } from '@toolgate/contracts/gateway';
import { updateAgent } from '@toolgate/contracts/workspace';
import { openBackstage, secretOf, startScriptedToolgate, waitFor } from '@toolgate/testing';

let world, backstage;

beforeAll(async () => {
  world = await startScriptedToolgate({ processes: { gateway: 2 } });
  backstage = await openBackstage(world.toolgate.env);
});

afterAll(async () => {
  await backstage.close();
  await world.stop();
});

const through = (gateway, id = 'proven') => world.as(id, world.toolgate.urls[gateway % 2]);
const save = (gateway, text, idempotencyKey) =>
  through(gateway).call('notes__save_note', { text }, { idempotencyKey });
const post = (gateway, text, headers) =>
  world.toolgate.fetch(`${world.toolgate.urls[gateway]}/v1/calls`, {
    token: secretOf('proven'),
    headers,
    body: { tool: 'notes__save_note', arguments: { text } },
  });

test('each gateway gets its own answers, and the other shows them at once', async () => {
  await Promise.all(
    Array.from({ length: 30 }, async (_, index) => {
      const call = await save(index, `note ${index}`);
      expect(call.result.structuredContent).toEqual({ text: `note ${index}` });
      expect(await through(index + 1).run(getCall, { id: call.id })).toEqual(call);
    }),
  );
});

test('the next call through a gateway obeys a change that it has confirmed', async () => {
  for (const [gateway, enabled] of [false, true, false, true].entries()) {
    await through(gateway, 'ada').run(updateAgent, { id: 'proven', enabled });
    const { error } = await through(gateway).call('notes__get_echo');
    expect(error?.code).toBe(enabled ? undefined : 'agent_off');
  }
});

describe('an idempotency key', () => {
  test('gives one call to many requests at once, through either gateway', async () => {
    const calls = await Promise.all(
      Array.from({ length: 30 }, (_, index) => save(index, 'once', 'race')),
    );
    expect(calls[0].status).toBe('succeeded');
    expect(calls).toEqual(Array(30).fill(calls[0]));
    expect(world.timesSent('once')).toBe(1);
  });

  test('bears a new order of arguments, but no other arguments', async () => {
    const keyed = (args) => through(0).call('notes__get_echo', args, { idempotencyKey: 'order' });
    const first = await keyed({ a: 1, b: 2 });
    expect((await keyed({ b: 2, a: 1 })).id).toBe(first.id);

    expect(await post(1, 'clash', { 'idempotency-key': 'order' })).toMatchObject({
      status: 409,
      body: { error: { code: 'idempotency_conflict' } },
    });
    expect(world.timesSent('clash')).toBe(0);
  });

  test('is its agent’s own', async () => {
    const keyed = (agent) =>
      through(0, agent).call('notes__get_echo', {}, { idempotencyKey: 'mine' });
    expect((await keyed('proven')).id).not.toBe((await keyed('novice')).id);
  });

  test('is taken over by one retry if its gateway died before storing the call', async () => {
    const { id } = await save(0, 'orphan', 'orphan');
    await backstage.database
      .collection('gateway_idempotency_keys')
      .updateOne(
        { call_id: id },
        { $set: { call_id: 'call_never_stored' }, $inc: { received_at: -60_000 } },
      );

    const retries = await Promise.all(
      Array.from({ length: 10 }, (_, index) => save(index, 'orphan', 'orphan')),
    );
    expect(retries[0].status).toBe('succeeded');
    expect(retries).toEqual(Array(10).fill(retries[0]));
    expect(world.timesSent('orphan')).toBe(2);
  });
});

test('with policy down, a stored call gets 202 and never runs, and later ones get 503', async () => {
  const { toolgate } = world;
  const key = { 'idempotency-key': 'before the outage' };
  const earlier = await post(0, 'earlier', key);
  await toolgate.kill('policy');
  const held = post(1, 'stranded');
  await waitFor(
    async () => (await world.as('ada').run(listActivity, { status: 'running' })).items.length,
  );
  // A gateway that stops answers the calls that it holds, which it would otherwise do after 25 s.
  await toolgate.kill('gateway', { replica: 1, signal: 'SIGTERM' });
  expect(await held).toMatchObject({ status: 202, body: { status: 'running' } });

  await waitFor(async () => (await toolgate.fetch('/readyz')).status === 503);
  const turnedAway = await post(0, 'turned away');
  expect(turnedAway).toMatchObject({
    status: 503,
    body: { error: { why: expect.stringContaining('Nothing ran') } },
  });
  expect(turnedAway.headers.get('retry-after')).toBe('1');
  const retry = await post(0, 'earlier', key);
  expect(retry.status).toBe(503);
  expect(retry.text).not.toContain('Nothing ran');

  await toolgate.startService('policy');
  expect(await world.ended('proven', (await held).body)).toMatchObject({
    status: 'refused',
    error: { code: 'unavailable' },
  });
  await waitFor(async () => (await post(0, 'earlier', key)).body.id === earlier.body.id);
  expect(['stranded', 'turned away', 'earlier'].map(world.timesSent)).toEqual([0, 0, 1]);
});
