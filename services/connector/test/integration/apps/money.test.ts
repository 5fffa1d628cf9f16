import { approve, getApproval, restateAmount } from '@toolgate/contracts/approval';
import { listAudit } from '@toolgate/contracts/audit';
import { checkMetaApp } from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import {
  listConnectionTools,
  listTools,
  setPersonalMode,
  tickTools,
  updateConnectionPolicy,
  updateTool,
} from '@toolgate/contracts/policy';
import { secretOf, startToolgate, type TestToolgate } from '@toolgate/testing';
import { startVendors, TOKENS } from './vendors';

let vendors: Awaited<ReturnType<typeof startVendors>>;
let toolgate: TestToolgate;
const owner = () => toolgate.as(secretOf('owner'));
const agent = () => toolgate.as(secretOf('buyer'));
const sent = (name: string) => vendors.calls.filter((call) => call.name === name);

beforeAll(async () => {
  vendors = await startVendors();
  const connection = (id: string, app: string | undefined, path: string, token = TOKENS.full) => ({
    id,
    app,
    mcp: { url: vendors.url + path, headers: { Authorization: `Bearer ${token}` } },
    tools: { '*': {} },
  });
  toolgate = await startToolgate({
    env: { TOOLGATE_META_GRAPH_URL: `${vendors.url}/v26.0` },
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'owner', role: 'owner' }, { id: 'treasurer' }],
      agents: [{ id: 'buyer', level: 5, acts_for: ['owner'] }],
      connections: [
        connection('meta', 'meta_ads', '/meta'),
        connection('narrow', 'meta_ads', '/meta', TOKENS.noMcp),
        connection('stale', 'meta_ads', '/meta', 'EAAB-expired-MARKED'),
        connection('pipe', 'pipeboard', '/pipeboard'),
        connection('pay', 'stripe', '/stripe'),
        connection('scarce', 'pipeboard', '/pipeboard'),
        connection('other', undefined, '/stripe'),
      ],
    },
  });
});

afterAll(async () => {
  await toolgate.stop();
  vendors.stop();
});

async function propose(tool: string, args: JsonObject) {
  const call = await agent().call(tool, args);
  expect(call).toMatchObject({ status: 'awaiting_approval' });
  return owner().run(getApproval, { id: call.approval?.id as string });
}

test('a budget is proposed in its account’s currency, and restated after an edit', async () => {
  const change = { ad_account_id: '11', entity_type: 'campaign', entity_id: '100' };
  const { id, call_id, summary } = await propose('meta__ads_update_entity', {
    ...change,
    fields: '{"daily_budget": 5000}',
  });
  expect(summary).toContain(
    'Daily budget: ¥5,000 JPY. Daily budget of campaign 100 at present: ¥4,000 JPY.',
  );

  const edited = { ...change, fields: { daily_budget: 4500 } };
  const { amount } = await owner().run(restateAmount, { id, arguments: edited });
  expect(amount?.lines[0]).toMatchObject({ value: '4500', currency: 'JPY' });
  expect(sent('ads_update_entity')).toEqual([]);

  const approved = await owner().run(approve, { id, arguments: edited });
  expect(approved.amount).toEqual(amount);
  expect(approved.summary).not.toContain('5,000');
  await agent().run(getCall, { id: call_id, wait: 20 });
  expect(sent('ads_update_entity')).toMatchObject([{ arguments: edited }]);
});

test('going live states the budget that the ad will spend from, and the reads are audited', async () => {
  const args = { ad_account_id: '11', entity_type: 'ad', object_ids: ['300'] };
  const { amount } = await propose('meta__ads_activate_entity', args);
  expect(amount).toMatchObject({
    known: true,
    text: 'New status: ACTIVE. Daily budget of campaign 100 at present: ¥4,000 JPY.',
  });
  const { items } = await owner().run(listAudit, { action: 'tool.looked_up' });
  expect(items[0]?.target).toBe('meta/ads_get_ad_entities');
});

test('a read for an amount obeys blocks, modes and rules, and counts against the limit', async () => {
  let budget = 5000;
  async function readsAndStates() {
    const before = sent('get_ad_accounts').length;
    const args = { account_id: 'act_44', daily_budget: (budget += 1) };
    const { amount } = await propose('scarce__create_campaign', args);
    return [sent('get_ad_accounts').length - before, amount?.known];
  }
  const set = (setting: object) =>
    owner().run(updateTool, { id: 'scarce', upstream_name: 'get_ad_accounts', ...setting });
  await owner().run(updateConnectionPolicy, { id: 'scarce', limits: { per_day: 1 } });

  const rules = [{ when: 'true', mode: 'blocked' }];
  for (const setting of [{ mode: 'blocked' }, { mode: 'needs_approval' }, { mode: null, rules }]) {
    await set(setting);
    expect(await readsAndStates()).toEqual([0, false]);
  }
  await set({ rules: [], enabled: false });
  expect(await readsAndStates()).toEqual([1, true]);

  const before = sent('get_ad_accounts').length;
  expect((await agent().call('scarce__create_campaign', {})).error?.code).toBe('rate_limited');
  expect(await owner().run(checkMetaApp, { id: 'scarce' })).toMatchObject({ accounts: [] });
  expect(sent('get_ad_accounts')).toHaveLength(before);
});

test('a new ad can only be paused, in what agents are shown, what is checked and what is sent', async () => {
  const { items } = await agent().run(listTools, {});
  const { properties } = items.find(({ name }) => name === 'pipe__create_campaign')
    ?.input_schema as { properties: JsonObject };
  expect(properties.status).toMatchObject({ enum: ['PAUSED'] });
  expect(properties).not.toHaveProperty('access_token');

  const refused = { error: { code: 'invalid_arguments' } };
  expect(await agent().call('pipe__create_campaign', { status: 'ACTIVE' })).toMatchObject(refused);
  expect(await agent().call('pipe__create_campaign', { access_token: 'x' })).toMatchObject(refused);
  expect(await agent().call('meta__ads_create_ad', { status: 'ACTIVE' })).toMatchObject(refused);

  const args = { account_id: 'act_44', daily_budget: 5000 };
  const { id, call_id, amount } = await propose('pipe__create_campaign', args);
  expect(amount?.text).toBe('Daily budget: HUF 5,000.');
  const goLive = owner().run(approve, { id, arguments: { ...args, status: 'ACTIVE' } });
  await expect(goLive).rejects.toMatchObject({ problem: refused.error });

  await owner().run(approve, { id });
  await agent().run(getCall, { id: call_id, wait: 20 });
  expect(sent('create_campaign')).toEqual([{ name: 'create_campaign', arguments: args }]);
});

test('the reads for an edit are made for its approver, and not for the proposal’s person', async () => {
  const treasurer = toolgate.as(secretOf('treasurer'));
  const tool = { id: 'pipe', upstream_name: 'create_campaign' };
  await owner().run(updateTool, { ...tool, approvers: ['owner', 'treasurer'] });
  await treasurer.run(setPersonalMode, { tool: 'pipe__get_ad_accounts', mode: 'blocked' });
  const { id } = await propose('pipe__create_campaign', { account_id: 'act_44', daily_budget: 70 });

  const edit = { id, arguments: { account_id: 'act_44', daily_budget: 60 } };
  const before = sent('get_ad_accounts').length;
  expect((await treasurer.run(restateAmount, edit)).amount?.known).toBe(false);
  expect(sent('get_ad_accounts')).toHaveLength(before);
  expect((await owner().run(restateAmount, edit)).amount?.known).toBe(true);
});

test('Stripe’s 5000 is $50.00, and the same call to an unknown server has no known amount', async () => {
  const refund = { payment_intent: 'pi_1', amount: 5000 };
  expect((await propose('pay__create_refund', refund)).summary).toContain('Amount: $50.00 USD.');
  expect((await propose('other__create_refund', refund)).summary).toContain('amount is unknown');
});

test('not even an owner can clear the catalogue’s money risk', async () => {
  const clearing = owner().run(updateTool, {
    id: 'pay',
    upstream_name: 'create_refund',
    risks: [],
  });
  await expect(clearing).rejects.toThrow('cannot be cleared');
});

test('Meta’s catalogue writes stay off under *, say why, and can be ticked by name', async () => {
  const off = () => owner().run(listConnectionTools, { id: 'meta', state: 'off' });
  expect((await off()).items).toMatchObject([
    { upstream_name: 'ads_catalog_create', starts_off: expect.stringContaining('catalogue') },
  ]);
  expect((await agent().call('meta__ads_catalog_create')).error?.code).toBe('unknown_tool');
  await owner().run(tickTools, { id: 'meta', on: ['ads_catalog_create'] });
  expect((await off()).items).toEqual([]);
});

describe('Check my Meta app', () => {
  const check = (id: string) => owner().run(checkMetaApp, { id });
  const faultsOf = async (id: string) => (await check(id)).findings.filter(({ ok }) => !ok);

  test('lists what the token may do and every page of its accounts', async () => {
    expect(await check('meta')).toMatchObject({
      ok: true,
      permissions: ['ads_mcp_management', 'ads_management'],
      accounts: [
        { id: '11', currency: 'JPY', status: 'active', usable: true },
        { id: '22', currency: 'USD', status: 'active', usable: true },
        { id: '33', currency: 'EUR', status: 'closed', usable: false },
      ],
    });
  });

  test('names the missing permission behind a 401, and an expired token', async () => {
    expect(await faultsOf('narrow')).toMatchObject([
      { check: 'permissions', text: expect.stringContaining('lacks ads_mcp_management') },
      { check: 'server' },
    ]);
    expect(await faultsOf('stale')).toMatchObject([
      { check: 'token', text: expect.stringContaining('expired') },
      { check: 'server' },
    ]);
    expect(vendors.urls.join() + toolgate.logs()).not.toContain('MARKED');
  });

  test('never shows Pipeboard’s token to Meta, and is for Meta connections only', async () => {
    const graphRequests = () => vendors.urls.filter((url) => url.includes('/v26.0/')).length;
    const before = graphRequests();
    expect(await check('pipe')).toMatchObject({ ok: true, accounts: [{ id: '44' }] });
    expect(graphRequests()).toBe(before);
    await expect(check('pay')).rejects.toThrow('not a connection to Meta Ads');
  });
});
