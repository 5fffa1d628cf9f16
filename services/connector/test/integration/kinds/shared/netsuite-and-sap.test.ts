import {
  createConnection,
  getConnection,
  refreshConnection,
  setSecret,
} from '@toolgate/contracts/connector';
import { listTools } from '@toolgate/contracts/policy';
import {
  secretOf,
  startNetSuite,
  startSap,
  startToolgate,
  waitFor,
  type SapStandIn,
  type TestToolgate,
  type VendorStandIn,
} from '@toolgate/testing';
import { callsTo, OPEN, WORKSPACE } from './calls';

const V2 = '/sap/opu/odata/sap/API_SALES_ORDER_SRV';
const V4 = '/sap/opu/odata4/sap/api_salesorder/srvd_a2x/sap/salesorder/0001';
const VAULT = {
  netsuite_account_id: '1234567-sb1',
  netsuite_consumer_key: secretOf('consumer key'),
  netsuite_consumer_secret: `${secretOf('consumer secret')}&!*`,
  netsuite_token_id: secretOf('token id'),
  netsuite_token_secret: secretOf('token secret'),
  sap_user: 'TOOLGATE',
  sap_password: `${secretOf('sap')}:é`,
  sap_scenario_id: 'SAP_COM_0109',
};
const customers = ['1', '2', '3', '4', '5'].map((id) => ({
  id,
  externalId: `c${id}`,
  name: `No. ${id}`,
}));
const orders = ['1', '2', '3', '4', '5', "6/'?#"].map((SalesOrder) => ({
  SalesOrder,
  Party: "O'Neil & Co",
}));

let toolgate: TestToolgate;
let netSuite: VendorStandIn;
let sap: SapStandIn;
const owner = () => toolgate.as(secretOf('ada'));
const set = (name: string, value: string) =>
  owner().run(setSecret, { name, value, hosts: ['127.0.0.1'] });
const becomes = (id: string, status: string, failure = '') =>
  waitFor(async () => {
    const connection = await owner().run(getConnection, { id });
    return connection.status === status && (connection.failure ?? '').includes(failure);
  });

beforeAll(async () => {
  netSuite = await startNetSuite({
    realm: '1234567_SB1',
    consumerKey: VAULT.netsuite_consumer_key,
    consumerSecret: VAULT.netsuite_consumer_secret,
    tokenId: VAULT.netsuite_token_id,
    tokenSecret: VAULT.netsuite_token_secret,
    records: { customer: customers },
  });
  const dated = [{ Id: '1', Day: '/Date(1760868000000)/', to_Item: { __deferred: { uri: 'x' } } }];
  const service = { entitySets: { Orders: orders, Dated: dated }, functionImports: ['Release'] };
  const services = { [V2]: service, [V4]: service };
  sap = await startSap({
    user: VAULT.sap_user,
    password: VAULT.sap_password,
    services,
    pageSize: 3,
  });
  const connections = [
    { id: 'ns', netsuite: { url: netSuite.url }, ...OPEN },
    { id: 'sap', sap: { url: sap.url }, ...OPEN },
  ];
  toolgate = await startToolgate({ config: { ...WORKSPACE, connections } });
  await becomes('ns', 'failed', 'netsuite_account_id');
  for (const [name, value] of Object.entries(VAULT)) await set(name, value);
  await Promise.all([becomes('ns', 'ready'), becomes('sap', 'ready')]);
});

afterAll(() => Promise.all([toolgate.stop(), netSuite.stop(), sap.stop()]));

test('each is its app of the catalogue, and every tool is a read', async () => {
  expect(await owner().run(getConnection, { id: 'ns' })).toMatchObject({ app: 'netsuite' });
  expect(await owner().run(getConnection, { id: 'sap' })).toMatchObject({ app: 'sap' });
  const { items } = await toolgate.as(secretOf('proven')).run(listTools, {});
  const theirs = items.filter(({ name }) => /^(ns|sap)__/.test(name));
  expect(theirs.map(({ permission }) => permission)).toEqual(Array(6).fill('read'));
});

test('a secret that is bound to NetSuite’s hosts is not sent to another', async () => {
  const hosts = ['*.suitetalk.api.netsuite.com'];
  await owner().run(setSecret, {
    name: 'netsuite_token_id',
    value: VAULT.netsuite_token_id,
    hosts,
  });
  await becomes('ns', 'failed', 'not to 127.0.0.1');
  await set('netsuite_token_id', VAULT.netsuite_token_id);
  await becomes('ns', 'ready');
});

test.each(['netsuite', 'sap'])('the API takes no address for %s', async (kind) => {
  const creating = owner().run(createConnection, { id: 'other', [kind]: { url: sap.url } });
  await expect(creating).rejects.toThrow(/"url"/);
});

describe('NetSuite', () => {
  const { call, result, refusal } = callsTo(() => toolgate, 'ns');
  const query = 'SELECT * FROM customer ORDER BY id';

  test('pages through a query, with more calls at once than it sends at once', async () => {
    const pages = await Promise.all(
      [1, 2, 3].map((page) => result('run_suiteql', { query, page, page_size: 2 })),
    );
    expect(pages.flatMap(({ rows }) => rows)).toEqual(customers);
    expect(pages.map(({ next_page }) => next_page)).toEqual([2, 3, null]);
  });

  test('signs a filter whatever its characters, and reads records', async () => {
    const filter = `name IS "a+b & c=d? (é)!*'%"`;
    expect(await result('find_records', { type: 'customer', filter })).toMatchObject({ total: 5 });
    const lookup = { type: 'customer', id: 'eid:c2', fields: ['id', 'name'] };
    expect(await result('get_record', lookup)).toEqual({ id: '2', name: 'No. 2' });
  });

  test('sends nothing that is not a read', async () => {
    const sent = netSuite.requests.length;
    expect(await refusal('run_suiteql', { query: 'DELETE FROM customer' })).toContain('only reads');
    expect(await refusal('get_record', { type: 'customer', id: '1/!transform/invoice' })).toContain(
      'invalid_arguments',
    );
    expect(await refusal('find_records', { type: '../../app/site' })).toContain(
      'invalid_arguments',
    );
    expect(netSuite.requests).toHaveLength(sent);
  });

  test('a role that may not run queries still connects', async () => {
    netSuite.answerOnce(/suiteql\?limit=1$/, { status: 400 });
    expect(await owner().run(refreshConnection, { id: 'ns' })).toMatchObject({ status: 'ready' });
  });

  test('a wrong token secret fails the connection, and says where to look', async () => {
    await set('netsuite_token_secret', secretOf('another'));
    await becomes('ns', 'failed', 'View Login Audit Trail');
    await set('netsuite_token_secret', VAULT.netsuite_token_secret);
    await becomes('ns', 'ready');
  });

  test('passes on its errors and its wait, without a secret that they echo', async () => {
    expect(await refusal('get_record', { type: 'customer', id: '9' })).toContain(
      'NONEXISTENT_ID: The record',
    );
    const details = [
      { detail: VAULT.netsuite_token_id, 'o:errorCode': 'CONCURRENCY_LIMIT_EXCEEDED' },
    ];
    const reply = {
      status: 429,
      headers: { 'retry-after': '600' },
      body: { 'o:errorDetails': details },
    };
    netSuite.answerOnce(/suiteql\?limit=100/, reply);
    const { error } = await call('run_suiteql', { query });
    expect(error).toMatchObject({
      why: expect.stringContaining('EXCEEDED: [hidden]'),
      retry_after_seconds: 600,
    });
  });
});

describe('SAP', () => {
  const { result, refusal } = callsTo(() => toolgate, 'sap');

  test.each([
    [V2, 2],
    [V2, 5],
    [V4, 2],
    [V4, 5],
  ])('pages through %s, %d at a time', async (service, limit) => {
    const search = {
      service,
      entity_set: 'Orders',
      filter: "Party eq 'O''Neil & Co'",
      limit,
      with_total: true,
    };
    const rows = [];
    for (let skip: unknown = 0; skip !== null;) {
      const page = await result('query_entities', { ...search, skip });
      expect(page.total).toBe(orders.length);
      rows.push(page.rows);
      skip = page.next_skip;
    }
    expect(rows.flat()).toEqual(orders);
  });

  test.each([V2, V4])('reads one record of %s, and reports a missing one', async (service) => {
    const get = { service, entity_set: 'Orders' };
    expect(await result('get_entity', { ...get, key: "6/'?#" })).toEqual(orders[5]);
    expect(await result('get_entity', { ...get, key: { SalesOrder: '1' } })).toEqual(orders[0]);
    expect(await refusal('get_entity', { ...get, key: '9' })).toContain("segment 'Orders' (/IWBEP");
  });

  test('gives V2’s dates as ISO 8601', async () => {
    const row = await result('get_entity', { service: V2, entity_set: 'Dated', key: '1' });
    expect(row).toEqual({ Id: '1', Day: '2025-10-19T10:00:00.000Z' });
  });

  test.each([V2, V4])(
    'no argument, next link or redirect runs a function import of %s',
    async (service) => {
      const read = { service, entity_set: 'Orders' };
      expect(await result('list_entity_sets', { service })).toEqual({
        entity_sets: ['Orders', 'Dated'],
      });
      expect(await refusal('query_entities', { service, entity_set: 'Release' })).toContain(
        'not an entity set',
      );
      expect(await refusal('list_entity_sets', { service: `${service}/Release` })).toContain(
        'invalid_arguments',
      );
      expect(await refusal('get_entity', { ...read, key: "1')/../Release?('" })).toContain(
        'not found',
      );

      const link = `${sap.url}${service}/Release`;
      const body = { d: { results: [{}], __next: link }, value: [{}], '@odata.nextLink': link };
      sap.answerOnce(/Orders/, { status: 200, body });
      expect(await result('query_entities', read)).toEqual({ rows: [{}], next_skip: 1 });
      sap.answerOnce(/Orders/, { status: 307, headers: { location: link } });
      expect(await refusal('query_entities', read)).toContain('does not follow');

      expect(sap.functionsRun).toEqual([]);
      expect(sap.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
    },
  );

  test('a scenario with no arrangement fails the connection, and an unknown one does not', async () => {
    await set('sap_scenario_id', 'SAP_COM_0008');
    await becomes('sap', 'failed', 'arrangement for SAP_COM_0008');
    await set('sap_scenario_id', 'SAP_COM_9999');
    await becomes('sap', 'ready');
  });

  test('a wrong password is tried once, so that the user is not locked', async () => {
    await set('sap_password', secretOf('a wrong one'));
    await becomes('sap', 'failed', 'SAP refused');
    await owner().run(refreshConnection, { id: 'sap' });
    expect(sap.failedSignIns()).toBe(1);
    await set('sap_password', VAULT.sap_password);
    await becomes('sap', 'ready');
    expect(toolgate.logs()).not.toContain(secretOf('sap'));
  });
});
