import { listActivity } from '@toolgate/contracts/audit';
import { searchTools } from '@toolgate/contracts/guide-generator';
import { listTools } from '@toolgate/contracts/policy';
import { updateWorkspace } from '@toolgate/contracts/workspace';
import {
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startToolgate,
  type HttpToolServer,
  type TestToolgate,
} from '@toolgate/testing';
import { connect, definition, selfCheckPages, tokensIn } from '../support/company';

const WORDS = [
  'Reads one widget of the stock.',
  '在庫の部品を一つ読み取ります。'.repeat(9),
  '9f3-Xq7_'.repeat(20),
];
const FILLERS = Array.from({ length: 300 }, (_, index) =>
  definition(`get_widget_${index}`, WORDS[index % 3] as string),
);

let toolgate: TestToolgate;
let server: HttpToolServer;
let client: Awaited<ReturnType<typeof connect>>;
const as = (id: string) => toolgate.as(secretOf(id));
const callOf = (result: { _meta?: object }) =>
  (result._meta as Record<string, unknown>)['toolgate/call'];
const through = (tool: string, args: object) =>
  client.callTool({ name: 'core_tool_call', arguments: { tool, arguments: args } });

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  server.setTools([
    ...FILLERS,
    definition('listInvoices', 'Lists what was billed.'),
    definition('get_customer', 'Reads a customer, with their invoices.'),
    definition('get_weather', '查询城市的天气预报'),
    definition('list_invoice_secrets', 'Lists invoices.'),
  ]);
  const tools = { '*': {}, list_invoice_secrets: { mode: 'blocked' as const } };
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }],
      agents: [{ id: 'scout' }],
      connections: ['shop', 'shop-eu'].map((id) =>
        roomyConnection(id, { url: server.url }, { tools }),
      ),
    },
  });
  client = await connect(toolgate, 'scout');
});
afterAll(async () => {
  await client.close();
  await toolgate.stop();
  await server.stop();
});

test('past the limit, an agent is sent core tools alone, in under 2,000 tokens', async () => {
  const { tools } = await client.listTools();
  const names = tools.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(['core_tool_search', 'core_tool_describe', 'core_tool_call']),
  );
  expect(names.filter((name) => !name.startsWith('core_'))).toEqual([]);
  expect(tokensIn({ tools, instructions: client.getInstructions() })).toBeLessThan(2000);
  expect(client.getInstructions()).toContain('core_tool_call');
});

test('search puts a name before a description, and finds only the agent’s own tools', async () => {
  const { items } = await as('scout').run(searchTools, { query: 'list invoice', app: 'shop' });
  expect(items.map(({ name }) => name).slice(0, 2)).toEqual([
    'shop__listInvoices',
    'shop__get_customer',
  ]);
  expect(JSON.stringify(items)).not.toContain('secrets');
  const widgets = await as('scout').run(searchTools, { query: 'widget', limit: 25 });
  expect(widgets.matches).toBe(600);
  expect(tokensIn(widgets)).toBeLessThan(2000);
});

test('search finds a word in a description that has no spaces', async () => {
  const { items } = await as('scout').run(searchTools, { query: '明天的天气', app: 'shop' });
  expect(items.map(({ name }) => name)).toEqual(['shop__get_weather']);
});

test('the call tool makes the same governed call, on record under the real name', async () => {
  expect(callOf(await through('shop__get_echo', { text: 'hi' }))).toMatchObject({
    status: 'succeeded',
  });
  expect(callOf(await through('shop__save_note', { text: 'hi' }))).toMatchObject({
    status: 'awaiting_approval',
  });
  expect(callOf(await through('shop__list_invoice_secrets', {}))).toMatchObject({
    error: { code: 'blocked' },
  });
  const { items } = await as('ada').run(listActivity, {});
  expect(items.map(({ tool }) => tool).sort()).toEqual([
    'shop__get_echo',
    'shop__list_invoice_secrets',
    'shop__save_note',
  ]);
  expect(server.calls).toEqual([{ name: 'get_echo', arguments: { text: 'hi' } }]);
});

test('a direct call still works', async () => {
  const result = await client.callTool({ name: 'shop__get_widget_7', arguments: {} });
  expect(callOf(result)).toMatchObject({ status: 'succeeded' });
});

test('the self-check’s pages hold each tool once, in under 4,000 tokens each', async () => {
  const pages = await selfCheckPages(toolgate, 'scout');
  expect(Math.max(...pages.map(tokensIn))).toBeLessThan(4000);
  const apps = pages.flatMap((page) => page.apps);
  const { items } = await as('scout').run(listTools, {});
  expect(apps.flatMap(({ has }) => has.map(({ name }) => name)).sort()).toEqual(
    items.map(({ name }) => name),
  );
  expect(apps.flatMap(({ lacks }) => lacks.map(({ why }) => why))).toEqual(
    Array(2).fill('This tool is blocked.'),
  );
});

test('the workspace sets the limit', async () => {
  const count = (await as('scout').run(listTools, {})).items.length;
  const listed = async (max_listed_tools: number) => {
    await as('ada').run(updateWorkspace, { max_listed_tools });
    return (await client.listTools()).tools.filter(({ name }) => name.includes('__')).length;
  };
  expect([await listed(count), await listed(count - 1)]).toEqual([count, 0]);
});
