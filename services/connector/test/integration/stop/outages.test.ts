import {
  MONID_KEY,
  roomyConnection,
  SignInBrowser,
  startMonid,
  startOAuthToolServer,
  startToolgate,
  usd,
  waitFor,
} from '@toolgate/testing';
import { startHoldingServer } from './holding-server';
import { stepsOn } from './steps';

const AGENTS = ['bystander', 'switched', 'cancelling', 'spender', 'thrifty', 'aide'];
let server, vendor, monid, toolgate, as, owner, place, cleared, ended;
const patient = { timeout_seconds: 300 };
let paidRuns = 0;

beforeAll(async () => {
  server = await startHoldingServer();
  vendor = await startOAuthToolServer();
  const endpoints = ['posts', 'reviews'];
  monid = await startMonid(
    endpoints.map((id) => ({
      provider: 'acme',
      endpoint: `/${id}`,
      price: { type: 'PER_CALL', amount: usd(0.001) },
      input: { body: { type: 'object' } },
      run() {
        paidRuns += 1;
        return { micros: 1000, output: {} };
      },
    })),
  );
  toolgate = await startToolgate({
    processes: { connector: 2 },
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }, { id: 'cleo' }],
      agents: [
        ...AGENTS.map((id) => ({ id, level: 4 })),
        { id: 'novice' },
        { id: 'intern' },
        { id: 'cleos', acts_for: ['cleo'] },
      ],
      connections: [
        ...['jobs', 'again'].map((id) => roomyConnection(id, { url: server.url }, patient)),
        roomyConnection('own', { url: vendor.url, oauth: { sign_in: 'each_member' } }, patient),
      ],
      monid: {
        api_key: MONID_KEY,
        base_url: monid.url,
        timeout_seconds: 300,
        opening_credits_usd: 1,
        limits: { per_minute: 1000, per_day: 1000 },
        endpoints: endpoints.map((id) => ({
          id,
          provider: 'acme',
          endpoint: `/${id}`,
          agents: ['spender', 'thrifty', 'bystander'],
          read_only: true,
        })),
      },
    },
  });
  ({ as, owner, place, cleared, ended } = stepsOn(toolgate));
  const tools = ['jobs__get_note', 'monid__posts', 'monid__reviews'];
  for (const tool of tools) {
    await waitFor(
      async () => (await as('spender').run('checks.create', { tool })).verdict === 'run',
    );
  }
}, 120_000);

afterAll(async () => {
  await toolgate?.stop();
  server.stop();
  await vendor.stop();
  await monid.close();
});

const codeOf = async (call) => (await ended(call)).error?.code;

test('connectors that were down obey what was stopped or cancelled meanwhile', async () => {
  const { url } = await as('cleo').run('connections.sign-in', { id: 'own' });
  await new SignInBrowser('cleo@vendor').signIn(url);
  const key = await owner.run('agents.keys.create', { id: 'cleos' });
  const consent = { agent: 'cleos', key: key.id };
  await as('cleo').run('consents.give', consent);
  const readAccount = () => toolgate.as(key.secret).call('own__get_account');
  await waitFor(async () => (await readAccount()).status === 'succeeded');

  await toolgate.kill('connector', { signal: 'SIGTERM' });
  const calls = {
    allowed: await place('bystander', 'jobs__save_note', { text: 'allowed' }),
    off: await place('switched', 'jobs__save_note', { text: 'off' }),
    cancelled: await place('cancelling', 'jobs__save_note', { text: 'cancelled' }),
    personal: await cleared('cleos', readAccount),
  };
  await as('cleo').run('consents.withdraw', consent);
  await owner.run('agents.update', { id: 'switched', enabled: false });
  await as('cancelling').run('calls.cancel', { id: calls.cancelled.id });
  await toolgate.startService('connector');

  expect(await Promise.all(Object.values(calls).map(codeOf))).toEqual([
    undefined,
    'agent_off',
    'cancelled',
    'sign_in_needed',
  ]);
  expect(vendor.calls).toHaveLength(1);
  expect(['allowed', 'off', 'cancelled'].map(server.timesSent)).toEqual([1, 0, 0]);
}, 120_000);

test.each([
  ['An emergency stop', (on) => owner.run('workspace.update', { agents_stopped: on })],
  ['A switch-off', (on) => owner.run('agents.update', { id: 'aide', enabled: !on })],
])(
  '%s ends a call although it is lifted before a connector is back',
  async (text, setStop) => {
    await toolgate.kill('connector', { signal: 'SIGTERM' });
    const before = await place('aide', 'jobs__save_note', { text });
    await setStop(true);
    await setStop(false);
    const after = await place('aide', 'jobs__save_note', { text: 'after the stop' });
    await toolgate.startService('connector');

    expect([await codeOf(before), await codeOf(after)]).toEqual(['agent_off', undefined]);
    expect(server.timesSent(text)).toBe(0);
  },
  120_000,
);

test('a queued paid call that is stopped is not sent, and its credits are released', async () => {
  // From here on one replica is left, since each has slots of its own.
  await toolgate.kill('connector', { signal: 'SIGTERM', replica: 1 });
  const held = [];
  monid.intercept = (route, moment) =>
    route === 'POST /v1/run' && moment === 'before' && new Promise((go) => held.push(go));
  const running = Array.from({ length: 128 }, () => as('bystander').call('monid__posts', {}));
  await waitFor(() => held.length === 128);
  const off = await place('spender', 'monid__posts', {});
  const paused = await place('thrifty', 'monid__reviews', {});
  const reserved = async () => (await owner.run('billing.spend', {})).reserved_micros;
  await waitFor(async () => (await reserved()) === 130_000);
  await owner.run('agents.update', { id: 'spender', enabled: false });
  await owner.run('monid.endpoints.pause', { id: 'reviews' });

  expect([await codeOf(off), await codeOf(paused)]).toEqual(['agent_off', 'endpoint_paused']);
  expect(await reserved()).toBe(128_000);
  for (const go of held) go();
  await Promise.all(running.map(async (call) => ended(await call)));
  expect(paidRuns).toBe(128);
}, 120_000);

test('after a change of settings, a queued call waits for policy to be back', async () => {
  const running = Array.from({ length: 128 }, () =>
    as('bystander').call('jobs__save_note', { text: 'held' }),
  );
  await waitFor(() => server.held.length === 128);
  const stopped = await place('aide', 'jobs__save_note', { text: 'unchecked' });
  const allowed = await place('cancelling', 'jobs__save_note', { text: 'checked late' });
  await toolgate.kill('policy');
  await owner.run('agents.update', { id: 'aide', enabled: false });
  // A connector that answers has seen every change of settings that the gateway has.
  await owner.run('connections.list', {}).catch(() => undefined);
  server.release();
  await Promise.all(running.map(async (call) => ended(await call)));
  expect(['unchecked', 'checked late'].map(server.timesSent)).toEqual([0, 0]);

  await toolgate.startService('policy');
  expect([await codeOf(stopped), await codeOf(allowed)]).toEqual(['agent_off', undefined]);
  expect(['unchecked', 'checked late'].map(server.timesSent)).toEqual([0, 1]);
}, 120_000);

test('approval withdraws what was removed, revoked or cancelled while it was down', async () => {
  const propose = async (agent, tool) => {
    const call = await waitFor(async () => {
      const made = await as(agent).call(tool, { text: 'proposed' });
      return made.status === 'awaiting_approval' && made;
    });
    return call;
  };
  const ofAgent = await propose('intern', 'jobs__save_note');
  const ofConnection = await propose('novice', 'again__save_note');
  const kept = await propose('novice', 'jobs__save_note');
  await toolgate.kill('approval', { signal: 'SIGTERM' });
  const cancelled = await place('novice', 'jobs__save_other', { text: 'not yet proposed' });
  await as('novice').run('calls.cancel', { id: cancelled.id });
  await owner.run('agents.remove', { id: 'intern' });
  await owner.run('agents.create', { id: 'intern' });
  await owner.run('connections.remove', { id: 'again' });
  await toolgate.startService('approval');

  for (const call of [ofAgent, ofConnection, cancelled])
    expect(await codeOf(call)).toBe('withdrawn');
  const { items } = await owner.run('approvals.list', { status: 'pending' });
  expect(items.map(({ id }) => id)).toEqual([kept.approval.id]);
}, 120_000);
