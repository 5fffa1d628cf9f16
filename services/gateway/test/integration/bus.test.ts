import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { Parser } from '@asyncapi/parser';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import { handEventTo } from '@toolgate/contracts/gateway';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { readSettings } from '@toolgate/service';
import { secretOf, startScriptedToolgate, waitFor, type ScriptedToolgate } from '@toolgate/testing';
import { joinBus, joinWith, leaveBus } from './bus-client';
import { foundFirm } from './sign-in/firm';

let world: ScriptedToolgate;

beforeAll(async () => {
  world = await startScriptedToolgate();
});
afterEach(leaveBus);
afterAll(() => world.stop());

const echo = (text: string) => ({ tool: 'notes__get_echo', arguments: { text } });
const save = (text: string) => ({ tool: 'notes__save_note', arguments: { text } });

async function asService() {
  const { NATS_URL, NATS_CREDS } = world.toolgate.env;
  return connect({
    servers: NATS_URL,
    authenticator: credsAuthenticator(readFileSync(NATS_CREDS)),
  });
}

describe('requests', () => {
  test.each([
    ['call', '/v1/calls', echo('same')],
    ['call', '/v1/calls', { tool: 'nothing' }],
    ['call', '/v1/calls', { tool: 'notes__get_echo', agent: 'proven' }],
    ['call', '/v1/calls', '{"tool":'],
    ['call', '/v1/calls', '['.repeat(100) + ']'.repeat(100)],
    ['check', '/v1/checks', save('same')],
    ['tools', '/v1/tools', undefined],
    ['list_approvals', '/v1/approvals', undefined],
  ])('on %s are answered as %s answers them: %#', async (key, path, body) => {
    const novice = await joinBus(world, 'novice');
    const rest = await world.toolgate.fetch(path, { token: secretOf('novice'), body });
    expect({ ...(await novice.ask(key, body)), id: '' }).toEqual({ ...rest.body, id: '' });
  });

  test('carry an idempotency key and a trace, and are on record with their door', async () => {
    const proven = await joinBus(world, 'proven');
    const trace = 'ab'.repeat(16);
    const given = { 'idempotency-KEY': 'once', traceparent: `00-${trace}-${'cd'.repeat(8)}-00` };
    const { id } = await proven.ask('call', save('keyed'), given);
    expect(await proven.ask('call', save('keyed'), given)).toMatchObject({ id });
    expect(world.timesSent('keyed')).toBe(1);
    const recorded = await world.as('ada').run('activity.get', { id });
    expect(recorded).toMatchObject({ door: 'bus', agent: 'proven', trace_id: trace });
  });

  test('whose answer fits no message say so, unless they accept parts', async () => {
    const proven = await joinBus(world, 'proven');
    const call = await proven.ask('call', { tool: 'notes__get_large', arguments: { bytes: 2e6 } });
    expect(call).toMatchObject({ status: 'succeeded', error: { code: 'result_too_large' } });
  });
});

describe('feeds', () => {
  test('a plain subscription gets the pending, each change, and what it missed while away', async () => {
    const [aide, cleo] = await Promise.all([joinBus(world, 'aide'), joinBus(world, 'cleo')]);
    const call = await aide.ask('call', save('queued'));
    const has = ({ messages }, state) =>
      messages.some(
        ({ approval: a }) => a?.call_id === call.id && (a.call_status ?? a.status) === state,
      );

    const first = cleo.listen(cleo.subjects.approvals);
    await waitFor(() => has(first, 'pending') && first.messages.at(-1).type === 'ready');
    first.subscription.unsubscribe();
    await cleo.ask('approve', { id: call.approval.id });
    expect(await aide.ask('get_call', { id: call.id, wait: 25 })).toMatchObject({
      status: 'succeeded',
    });

    const second = cleo.listen(cleo.subjects.approvals);
    await waitFor(() => has(second, 'succeeded'));
    const late = aide.listen(aide.subjects.events);
    await waitFor(() => late.messages.some((message) => message.call?.id === call.id));
  });

  test('an event goes to one of its agent’s runtimes, and with none its sender is told', async () => {
    const service = await asService();
    const hand = async (id: string) => {
      const input = { id, trigger: 't', received_at: new Date(), notice: 'Outside.', data: {} };
      const subject = `toolgate.ask.gateway.${handEventTo('acme', 'proven').name}`;
      const envelope = JSON.stringify({ caller: SYSTEM, input, settings_sequence: 0 });
      return (await service.request(subject, envelope, { timeout: 30_000 })).json();
    };
    await expect(hand('early')).rejects.toThrow('no responders');

    const runtimes = await Promise.all(
      ['proven', 'proven', 'novice'].map((id) => joinBus(world, id)),
    );
    const feeds = runtimes.map((runtime) => runtime.listen(runtime.subjects.events));
    await waitFor(() =>
      feeds.every(({ messages }) => messages.some(({ type }) => type === 'ready')),
    );
    const flush = () => Promise.all(runtimes.map(({ connection }) => connection.flush()));
    const counts = () => feeds.map(({ messages }) => messages.filter(({ event }) => event).length);
    expect([await hand('one'), await hand('two')]).toEqual([{ output: {} }, { output: {} }]);
    await flush();
    expect(counts()).toEqual([1, 1, 0]);

    feeds.forEach(({ subscription }) => subscription.unsubscribe());
    await flush();
    expect(await hand('late')).toMatchObject({ error: { code: 'unavailable' } });
    await service.close();
  });
});

describe('a client cannot', () => {
  test.each([
    'toolgate.calls.policy.-.-.-.-',
    'toolgate.ask.approval.approvals.approve',
    'toolgate.hint.proposal',
    '$JS.API.STREAM.LIST',
    '$JS.API.INFO',
    '$SYS.REQ.SERVER.PING',
  ])('publish to %s', async (subject) => {
    const novice = await joinBus(world, 'novice');
    await expect(novice.ask(subject)).rejects.toThrow('Permissions Violation');
  });

  test('pose as another caller, or write to a feed', async () => {
    const [novice, proven] = await Promise.all([
      joinBus(world, 'novice'),
      joinBus(world, 'proven'),
    ]);
    for (const subject of [proven.subjects.call, proven.subjects.events, novice.subjects.events]) {
      await expect(novice.ask(subject, save('posed'))).rejects.toThrow('Permissions Violation');
    }
    const claims = { authorization: `Bearer ${secretOf('proven')}` };
    const call = await novice.ask('call', save('posed'), claims);
    expect(call.status).toBe('awaiting_approval');
    expect(await novice.ask('approve', { id: call.approval.id })).toMatchObject({
      error: { code: 'forbidden' },
    });
    expect(await proven.ask('get_call', { id: call.id })).toMatchObject({
      error: { code: 'not_found' },
    });
  });

  test('read another’s messages', async () => {
    const [novice, cleo] = await Promise.all([joinBus(world, 'novice'), joinBus(world, 'cleo')]);
    const others = [cleo.subjects.approvals, `${cleo.inbox_prefix}.>`, cleo.subjects.approve];
    for (const subject of [
      ...others,
      '>',
      'toolgate.>',
      'toolgate.out.*.*.approvals',
      '_INBOX.>',
    ]) {
      const { messages } = novice.listen(subject);
      await waitFor(() => messages.length > 0);
      expect(String(messages[0])).toContain('Permissions Violation');
    }
  });

  test('aim a reply at an internal subject, at another client, or past the longest line', async () => {
    const [proven, cleo] = await Promise.all([joinBus(world, 'proven'), joinBus(world, 'cleo')]);
    const victim = cleo.listen(`${cleo.inbox_prefix}.victim`);
    await cleo.connection.flush();
    const targets = [
      'toolgate.hint.proposal',
      cleo.subjects.approve,
      `${cleo.inbox_prefix}.victim`,
      `${proven.inbox_prefix}.>`,
      `${proven.inbox_prefix}.${'x'.repeat(3800)}`,
    ];
    for (const reply of targets) {
      proven.connection.publish(proven.subjects.call, JSON.stringify(echo('aimed')), { reply });
      proven.connection.publish(proven.subjects.subscribe, '{}', { reply });
    }
    expect(await proven.ask('call', echo('after'))).toMatchObject({ status: 'succeeded' });
    await cleo.connection.flush();
    expect([victim.messages, world.timesSent('aimed')]).toEqual([[], 0]);
  });

  test('go on once its key is revoked, or its person removed', async () => {
    const ada = world.as('ada');
    const { id: key_id, secret: key } = await ada.run('agents.keys.create', { id: 'proven' });
    const [agent, dan] = await Promise.all([joinBus(world, 'proven', key), joinBus(world, 'dan')]);
    const feeds = [agent.listen(agent.subjects.events), dan.listen(dan.subjects.approvals)];
    await waitFor(() =>
      feeds.every(({ messages }) => messages.some(({ type }) => type === 'ready')),
    );

    const refusal = { error: { code: 'unauthenticated' } };
    await ada.run('agents.keys.revoke', { id: 'proven', key_id });
    expect(await agent.ask('call', echo('revoked'))).toMatchObject(refusal);
    await ada.run('people.remove', { id: 'dan' });
    expect(await dan.ask('list_approvals')).toMatchObject(refusal);
    for (const { messages } of feeds) {
      expect(await waitFor(() => messages.find(({ type }) => type === 'end'))).toMatchObject(
        refusal,
      );
    }
  });
});

test('a browser’s session gets a feed and the bus, and loses both when it signs out', async () => {
  const { url } = world.toolgate;
  const browser = await (await foundFirm(world.toolgate)).enrol('clerk');
  const feed = await fetch(`${url}/v1/feed`, { headers: { cookie: browser.cookieHeader } });
  const forged = await browser.send('POST', `${url}/v1/bus/credentials`, {}, 'http://localhost:1');
  expect(forged.status).toBe(403);
  const clerk = await joinWith((await browser.send('POST', `${url}/v1/bus/credentials`, {})).json);
  expect(await clerk.ask('list_approvals')).toMatchObject({ items: [] });

  await browser.send('DELETE', `${url}/v1/session`);
  expect(await feed.text()).toMatch(/"ready".*"end".*"unauthenticated"/s);
  expect(await clerk.ask('list_approvals')).toMatchObject({ error: { code: 'unauthenticated' } });
});

describe('the gateway’s port', () => {
  async function offerUpgrade(path: string, upgrade: string, body?: object) {
    const headers = {
      connection: 'Upgrade',
      upgrade,
      authorization: `Bearer ${secretOf('novice')}`,
    };
    const sent = request(world.toolgate.url + path, { method: body ? 'POST' : 'GET', headers });
    sent.end(body && JSON.stringify(body));
    return (await once(sent, 'response'))[0];
  }

  test('relays no WebSocket for a stranger', async () => {
    expect((await offerUpgrade('/v1/bus/socket/unknown', 'websocket')).resume().statusCode).toBe(
      401,
    );
  });

  test('still serves a call that offers another upgrade', async () => {
    const response = await offerUpgrade('/v1/calls', 'h2c', echo('h2c'));
    expect(await json(response)).toMatchObject({ status: 'succeeded' });
  });

  test('serves a valid AsyncAPI document with every subject', async () => {
    const { text, body } = await world.toolgate.fetch('/asyncapi.json');
    const { document, diagnostics } = await new Parser().parse(text);
    expect(diagnostics.filter(({ severity }) => severity === 0)).toEqual([]);
    const { subjects } = await world.as('ada').run('bus.credentials', { feed: false });
    expect(Object.keys(body.operations).sort()).toEqual(Object.keys(subjects).sort());
    expect(document.version()).toBe('3.0.0');
  });
});

test('half of the settings for an outside NATS is refused, with what is missing', () => {
  const given = { NATS_URL: 'n', MONGODB_URL: 'm', NATS_PUBLIC_URLS: 'tls://nats.example.com' };
  expect(() => readSettings(given)).toThrow('NATS_CLIENTS_SIGNING_KEY: Required');
});

test('without those settings, the route says what is missing', async () => {
  const env = { NATS_CLIENTS_SIGNING_KEY: '', NATS_PUBLIC_URLS: '', NATS_WEBSOCKET_URL: '' };
  const bare = await startScriptedToolgate({ env });
  try {
    await expect(bare.as('proven').run('bus.credentials', {})).rejects.toThrow(
      'NATS_CLIENTS_SIGNING_KEY',
    );
  } finally {
    await bare.stop();
  }
});
