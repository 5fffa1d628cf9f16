import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { listAudit, listConnectionActivity } from '@toolgate/contracts/audit';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import {
  acceptTools,
  createConnection,
  createPersonalConnection,
  getConnection,
  listConnections,
  refreshConnection,
  removeConnection,
  updateConnection,
} from '@toolgate/contracts/connector';
import type { InputOf } from '@toolgate/contracts/operation';
import {
  checkAgentCall,
  getConnectionPolicy,
  listAgentTools,
  listApps,
  listConnectionTools,
  listTools,
  requestConsent,
  tickTools,
  updateConnectionPolicy,
} from '@toolgate/contracts/policy';
import { removePerson } from '@toolgate/contracts/workspace';
import {
  secretOf,
  startHttpToolServer,
  startToolgate,
  waitFor,
  withSecrets,
  type HttpToolServer,
  type TestToolgate,
} from '@toolgate/testing';
import { OFFLINE } from './offline';

let toolgate: TestToolgate;
let server: HttpToolServer;
let config: ConfigInput;
const notices: string[] = [];
const inbox = createServer(async (request, response) => {
  notices.push(await text(request));
  response.end();
});

const as = (id: string) => toolgate.as(secretOf(id));
const refusal = (code: string) => ({ problem: { code } });
const cardOf = async (who: string, id: string) =>
  (await as(who).run(listApps, {})).items.find((card) => card.id === id);

/** Only the file may name loopback, so it points a connection made through the API at the server. */
async function pointAtServer(id: string, more = {}) {
  config.connections?.push({ id, mcp: { url: server.url }, ...more });
  await toolgate.as(toolgate.operatorKey).run(applyConfig, { config: withSecrets(config) });
}

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  await once(inbox.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(inbox.address() as AddressInfo).port}`;
  config = {
    workspace: { id: 'acme' },
    people: [
      { id: 'owner', role: 'owner' },
      { id: 'deputy', role: 'admin' },
      { id: 'ann', name: 'Ann' },
      { id: 'bob' },
    ],
    agents: [
      { id: 'anns', acts_for: ['ann'] },
      { id: 'bobs', acts_for: ['bob'] },
      { id: 'both', acts_for: ['ann', 'bob'] },
    ],
    teams: [{ id: 'support', needs: [{ connection: 'intercom', tools: ['search'] }] }],
    connections: [
      { id: 'crm', app: 'hubspot', mcp: { url: server.url }, instructions: 'Be brief' },
    ],
    notifications: [{ id: 'hook', kind: 'webhook', url, secret: `whsec_${'a'.repeat(32)}` }],
    offers: { modules: [{ id: 'ads', name: 'Advertising', features: ['advertising'] }] },
  };
  toolgate = await startToolgate({ config, env: OFFLINE });
});

afterAll(async () => {
  await toolgate.stop();
  await server.stop();
  inbox.close();
});

test('what teams need comes first, and a locked app says what is missing', async () => {
  const { items } = await as('owner').run(listApps, {});
  expect(items.slice(0, 2)).toMatchObject([
    {
      id: 'intercom',
      teams: ['support'],
      state: 'not_enabled',
      next_action: { action: 'connect' },
    },
    { id: 'crm', name: 'HubSpot', badge: 'not_verified' },
  ]);
  expect(items.map(({ id }) => id)).not.toContain('hubspot');
  expect((await cardOf('bob', 'meta_ads'))?.locked).toBe('It needs the Advertising module.');

  const byAddress = { id: 'ads', app: 'notion', mcp: { url: 'https://mcp.facebook.com/ads' } };
  await expect(as('owner').run(createConnection, byAddress)).rejects.toThrow(
    'Meta Ads cannot be connected. It needs the Advertising module.',
  );
});

test('a CRM leads from consent to ticking to enabled, one action at a time', async () => {
  const step = async (who: string) => {
    const card = await cardOf(who, 'crm');
    return `${card?.state} ${card?.next_action?.action}`;
  };
  expect(await Promise.all(['owner', 'deputy', 'bob'].map(step))).toEqual([
    'setup_required allow_personal_data',
    'setup_required request_consent',
    'setup_required ask_owner',
  ]);
  await as('deputy').run(requestConsent, { id: 'crm' });
  await waitFor(() => notices.some((notice) => notice.includes('allow personal data for crm')));

  const consent = { id: 'crm', allow_personal_data: true, confirm_terms: true };
  await as('owner').run(updateConnectionPolicy, consent);
  expect(await step('deputy')).toBe('setup_required tick_tools');
  const misspelt = as('deputy').run(tickTools, { id: 'crm', on: ['get_echo', 'ecko'] });
  await expect(misspelt).rejects.toMatchObject(refusal('not_found'));
  expect(await as('deputy').run(tickTools, { id: 'crm', on: ['get_echo'] })).toEqual({
    changed: 1,
  });
  expect(await step('bob')).toBe('read_only undefined');
  await as('deputy').run(tickTools, { id: 'crm', on: ['*'] });
  expect(await step('bob')).toBe('read_write undefined');
  expect((await as('bob').run(getConnectionPolicy, { id: 'crm' })).instructions).toBe('Be brief');
});

test('calls are counted, and the last 40 are listed with details only of one’s own', async () => {
  await Promise.all(
    Array.from({ length: 42 }, () => as('bobs').call('crm__get_echo', { text: 'b' })),
  );
  await as('anns').call('crm__get_echo', { text: 'a' });
  expect((await cardOf('ann', 'crm'))?.calls.last_7_days).toBe(43);

  const { items } = await as('ann').run(listConnectionActivity, { id: 'crm' });
  expect(items).toHaveLength(40);
  expect(items[0]?.details?.person).toBe('ann');
  expect(JSON.stringify(items)).not.toContain('bob');
  expect(JSON.stringify(server.calls)).not.toContain('Be brief');
});

test('a badge comes from the address, and any but Official must be confirmed', async () => {
  const connect = (input: InputOf<typeof createConnection>) =>
    as('owner').run(createConnection, input);
  expect(await connect({ id: 'duty', app: 'pagerduty', key: 'k' })).toMatchObject({
    badge: 'official',
    host: 'mcp.pagerduty.com',
  });
  await expect(connect({ id: 'z', app: 'zapier', key: 'k' })).rejects.toThrow('third party');
  await expect(connect({ id: 'z', app: 'slack' })).rejects.toThrow('oauth.client_id');
  await expect(connect({ id: 'z', app: 'slak' })).rejects.toThrow('no such app');

  const posing = { id: 'fake', app: 'stripe', mcp: { url: 'https://stripe.example.com/' } };
  await expect(connect(posing)).rejects.toThrow('not in Toolgate’s catalogue');
  expect((await connect({ ...posing, confirm_badge: true })).badge).toBe('not_verified');
  const { items } = await as('owner').run(listAudit, { action: 'connection.badge_confirmed' });
  expect(items).toMatchObject([
    { target: 'fake', actor: { id: 'owner' }, after: { host: 'stripe.example.com' } },
    { target: 'crm', actor: { kind: 'file' } },
  ]);
});

test('an admin connects an app and renews its key, while review and moving it are an owner’s', async () => {
  const id = 'issues';
  await as('deputy').run(createConnection, { id, mcp: { url: 'https://mcp.eu.intercom.com/mcp' } });
  expect(await as('deputy').run(updateConnection, { id, key: 'second' })).toMatchObject({
    app: 'intercom',
    host: 'mcp.eu.intercom.com',
  });
  const move = { id, mcp: { url: 'https://elsewhere.example.com/' }, confirm_badge: true };
  await expect(as('deputy').run(updateConnection, move)).rejects.toMatchObject(
    refusal('forbidden'),
  );

  await pointAtServer(id);
  const { items } = await as('deputy').run(listConnectionTools, { id });
  expect(new Set(items.map(({ state }) => state))).toEqual(new Set(['held']));
  const tools = items.map(({ upstream_name, fingerprint }) => ({ upstream_name, fingerprint }));
  const accept = (who: string) => as(who).run(acceptTools, { id, tools });
  await expect(accept('deputy')).rejects.toMatchObject(refusal('forbidden'));
  expect((await accept('owner')).held_tools).toBe(0);
});

test('an app with a sign-in needs only its id, and each member is shown their own link', async () => {
  await as('deputy').run(createConnection, { id: 'notion', app: 'notion' });
  await as('deputy').run(createConnection, {
    id: 'canva',
    app: 'canva',
    oauth: { sign_in: 'each_member' },
  });
  const cards = [cardOf('owner', 'notion'), cardOf('deputy', 'notion'), cardOf('bob', 'canva')];
  expect(await Promise.all(cards)).toMatchObject(
    ['sign_in', 'ask_owner', 'link_account'].map((action) => ({
      state: 'setup_required',
      next_action: { action },
    })),
  );
});

describe('a personal connection', () => {
  const own = { app: 'linear', key: 'lin_mine', name: 'Job hunt' };
  let id: string;

  beforeAll(async () => {
    ({ id } = await as('ann').run(createPersonalConnection, own));
    await pointAtServer(id, { allow_personal_data: true });
    await as('ann').run(tickTools, { id, on: ['*'] });
  });

  test('serves only agents that act for its person, and is never sent personal data', async () => {
    const call = async (agent: string, onBehalfOf?: string, words = 'hi') => {
      const { status, error } = await as(agent).call(
        `${id}__get_echo`,
        { text: words },
        { onBehalfOf },
      );
      return error?.code ?? status;
    };
    expect([await call('anns'), await call('both', 'ann')]).toEqual(['succeeded', 'succeeded']);
    const strangers = [await call('bobs'), await call('bobs', 'ann'), await call('both', 'bob')];
    expect(strangers).toEqual(['unknown_tool', 'unknown_tool', 'unknown_tool']);
    expect(await call('anns', undefined, 'to ann@example.com')).toBe('personal_data');
  });

  test('is closed to a key that an admin made, until its person allows that key', async () => {
    const { key } = await as('deputy').run('agents.create', { id: 'new', acts_for: ['ann'] });
    const call = () => toolgate.as(key.secret).call(`${id}__get_echo`);
    expect((await call()).error?.code).toBe('sign_in_needed');
    await as('ann').run('consents.give', { agent: 'new', key: key.id });
    expect((await call()).status).toBe('succeeded');
  });

  test('does not exist for another member, on any route or in any list', async () => {
    const routes = PUBLIC_OPERATIONS.map(({ route }) => route).filter(({ path }) =>
      path.startsWith('/v1/connections/{id}'),
    );
    for (const { method, path } of routes) {
      const ask = async (target: string) => {
        const filled = path.replace('{id}', target).replace(/\{\w+\}/g, 'get_echo');
        const body = ['GET', 'DELETE'].includes(method) ? undefined : {};
        const reply = await toolgate.fetch(filled, { method, body, token: secretOf('bob') });
        return `${method} ${path} ${reply.status} ${reply.text.replaceAll(target, '…')}`;
      };
      expect(await ask(id)).toBe(await ask('my-linear-absent'));
    }
    const lists = [
      await as('bob').run(listConnections, {}),
      await as('bob').run(listApps, {}),
      await as('bob').run(listAgentTools, { id: 'anns' }),
      await as('bobs').run(listTools, {}),
    ];
    expect(JSON.stringify(lists)).not.toContain(id);
    expect(JSON.stringify(await as('ann').run(listAgentTools, { id: 'anns' }))).toContain(id);
  });

  test('is in no shared notice, even when a call waits or its tools change', async () => {
    expect((await as('anns').call(`${id}__save_note`, { text: 'x' })).status).toBe(
      'awaiting_approval',
    );
    server.setTools([{ name: 'get_more', inputSchema: { type: 'object' } }]);
    expect((await as('ann').run(refreshConnection, { id })).held_tools).toBe(1);

    await as('deputy').run(requestConsent, { id: 'issues' });
    await waitFor(() => notices.some((notice) => notice.includes('personal data for issues')));
    expect(notices.join()).not.toContain(id);
    expect((await cardOf('ann', id))?.next_action?.action).toBe('review_tools');
  });

  test('shows an owner only whose it is', async () => {
    expect((await as('owner').run(getConnection, { id })).name).toBe('Personal · Ann');
    expect((await cardOf('deputy', id))?.name).toBe('Personal · Ann');
    for (const attempt of [
      () => as('owner').run(tickTools, { id, off: ['*'] }),
      () => as('owner').run(updateConnection, { id, name: 'Mine' }),
      () => as('owner').run(listConnectionTools, { id }),
      () => as('owner').run(listConnectionActivity, { id }),
      () => as('ann').run(updateConnectionPolicy, { id, limits: { per_day: 9999 } }),
      () => as('ann').run(createPersonalConnection, { ...own, key: '{{secrets.linear}}' }),
      () =>
        as('ann').run(updateConnection, {
          id,
          mcp: { url: 'https://mcp.linear.app/mcp', headers: { A: '{{\tsecrets.linear}}' } },
        }),
    ]) {
      await expect(attempt()).rejects.toMatchObject(refusal('forbidden'));
    }
    const check = await as('owner').run(checkAgentCall, { id: 'anns', tool: `${id}__get_echo` });
    expect(check.error?.code).toBe('unknown_tool');
  });

  test('is one of at most five, which an admin can remove and which go with their person', async () => {
    const tries = Array.from({ length: 5 }, () => as('ann').run(createPersonalConnection, own));
    const failures = (await Promise.allSettled(tries)).filter(
      ({ status }) => status === 'rejected',
    );
    expect(failures).toMatchObject([{ reason: refusal('conflict') }]);

    const personal = async () =>
      (await as('owner').run(listConnections, {})).items.filter(({ personal_to }) => personal_to);
    await as('deputy').run(removeConnection, { id });
    expect(await personal()).toHaveLength(4);
    await as('owner').run(removePerson, { id: 'ann' });
    await waitFor(async () => (await personal()).length === 0);
  });
});
