import { ToolgateClient } from '@toolgate/client';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import { getCall } from '@toolgate/contracts/gateway';
import {
  addPerson,
  secretOf,
  startScriptedToolgate,
  waitFor,
  type ScriptedToolgate,
} from '@toolgate/testing';
import { joinBus, leaveBus } from './bus-client';

const PRIVATE = 'cleo-alone';
const CONFLICT = problem('idempotency_conflict');
const AIDE = { id: 'aide' };

let world: ScriptedToolgate;
/** Keys of `aide` that the admin made: the one that its runtime uses, and a later one. */
let runtimeKey: string;
let laterKey: string;

const using = (key: string) => world.toolgate.as(key);
const newKey = async (id = 'aide') =>
  (await world.as('ben').run('agents.keys.create', { id })).secret;

async function approveEdited(call: Call) {
  const edit = { arguments: { text: `${PRIVATE} edited` }, reason: PRIVATE };
  await world.as('cleo').run('approvals.approve', { id: call.approval.id, ...edit });
  await waitFor(async () =>
    hasEnded((await using(laterKey).run(getCall, { id: call.id, wait: 5 })).status),
  );
}

function expectWithheld(reply: unknown, call: Call) {
  expect(reply).toMatchObject({ id: call.id, status: 'succeeded', withheld: true });
  expect(JSON.stringify(reply)).not.toContain(PRIVATE);
}

beforeAll(async () => {
  world = await startScriptedToolgate();
  [runtimeKey, laterKey] = [await newKey(), await newKey()];
});
afterAll(async () => {
  await leaveBus();
  await world.stop();
});

describe.each([
  ['the file’s key', () => secretOf('aide')],
  ['a key of the same admin', () => runtimeKey],
])('of a call made for a member with %s, a later key gets only the state', (name, key) => {
  test('by id and over MCP, and a conflict for its idempotency key, whatever the request', async () => {
    const once = { idempotencyKey: `once ${name.length}` };
    const call = await using(key()).call('notes__get_echo', { text: PRIVATE }, once);
    const { id } = call;
    expect(JSON.stringify(await using(key()).run(getCall, { id }))).toContain(PRIVATE);

    expectWithheld(await using(laterKey).run(getCall, { id }), call);
    expectWithheld(await using(laterKey).run('calls.cancel', { id }), call);
    for (const text of [PRIVATE, 'a wrong guess']) {
      await expect(using(laterKey).call('notes__get_echo', { text }, once)).rejects.toMatchObject({
        problem: CONFLICT,
      });
    }
    const bus = await joinBus(world, 'aide', laterKey);
    const request = { tool: 'notes__get_echo', arguments: { text: PRIVATE } };
    expect(
      await bus.ask('call', request, { 'Idempotency-Key': once.idempotencyKey }),
    ).toMatchObject({ error: CONFLICT });

    const params = { name: 'core_call_wait', arguments: { call_id: id } };
    const { text } = await world.toolgate.fetch('/mcp', {
      token: laterKey,
      headers: { accept: 'application/json, text/event-stream' },
      body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
    });
    expect(text).toContain('with another key');
    expect(text).not.toContain(PRIVATE);
  });

  test('in its feed, and the call’s own key can still collect it', async () => {
    const client = new ToolgateClient({ url: world.toolgate.url, token: laterKey });
    const told: Call[] = [];
    await client.subscribe({ onCall: (call) => void told.push(call) }).ready;
    const propose = () => using(key()).call('notes__save_note', { text: `${PRIVATE} ${name}` });
    const call = await propose();
    await approveEdited(call);
    expectWithheld(await waitFor(() => told.find(({ id }) => id === call.id)), call);
    await client.close();
    expect(await propose()).toMatchObject({ id: call.id, approval: { reason: PRIVATE } });
  });

  test('when it repeats or withdraws a proposal', async () => {
    const propose = (as: string) => using(as).call('notes__save_note', { text: PRIVATE });
    const call = await propose(key());
    expect((await propose(laterKey)).id).not.toBe(call.id);
    const withdrawn = await using(laterKey).run('calls.withdraw', { id: call.id });
    expect(withdrawn.status).toBe('withdrawn');
    expect(JSON.stringify(withdrawn)).not.toContain(PRIVATE);
  });
});

test('any key gets an unattended call’s result', async () => {
  const call = await world.as('proven').call('notes__get_echo', { text: 'open' });
  expect(await using(await newKey('proven')).run(getCall, { id: call.id })).toEqual(call);
});

test('a rotation passes results on only if a working key is shown', async () => {
  const call = await using(runtimeKey).call('notes__get_echo', { text: PRIVATE });
  const rotate = async (current_key?: string) =>
    (await world.as('ben').run('agents.keys.rotate', { ...AIDE, current_key })).secret;
  const read = (key: string) => using(key).run(getCall, { id: call.id });

  await expect(rotate(secretOf('proven'))).rejects.toThrow('not a working key');
  const third = await rotate(await rotate(runtimeKey));
  expect(await read(third)).toEqual(call);
  await expect(rotate(runtimeKey)).rejects.toThrow('not a working key');
  expectWithheld(await read(await rotate()), call);
});

test('a later agent of an id has idempotency keys of its own', async () => {
  async function callAsNewAgent() {
    const { key } = await world.as('ada').run('agents.create', { id: 'passing' });
    const once = { idempotencyKey: 'first' };
    const call = await using(key.secret).call('notes__get_echo', { text: key.id }, once);
    await world.as('ada').run('agents.remove', { id: 'passing' });
    return call.status;
  }
  expect([await callAsNewAgent(), await callAsNewAgent()]).toEqual(['succeeded', 'succeeded']);
});

test('a key that a later person of an id makes gets nothing of the earlier one’s calls', async () => {
  const ada = world.as('ada');
  async function keyOfNewEve() {
    const token = await addPerson(ada, { id: 'eve', role: 'admin' });
    return (await using(token).run('agents.keys.create', { id: 'novice' })).secret;
  }
  const earlierKey = await keyOfNewEve();
  await ada.run('agents.update', { id: 'novice', acts_for: ['eve'] });
  const call = await world.as('novice').call('notes__get_echo', { text: PRIVATE });
  expect(await using(earlierKey).run(getCall, { id: call.id })).toEqual(call);

  await ada.run('people.remove', { id: 'eve' });
  expectWithheld(await using(await keyOfNewEve()).run(getCall, { id: call.id }), call);
});
