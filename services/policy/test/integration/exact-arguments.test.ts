import { parseExact, stringifyExact } from '@toolgate/contracts/json';
import {
  roomyConnection,
  secretOf,
  startPlainServer,
  startScriptedToolgate,
} from '@toolgate/testing';

// The server is written by hand, since an SDK would round what it is sent.
const TOOLS = `[
  {"name":"get_order","inputSchema":{"type":"object","properties":{"shop":{"enum":[9007199254740993]}}}},
  {"name":"get_price","inputSchema":{"type":"object"}}]`;
const RULES = [
  { when: 'has(args.amount) && args.amount > 100', mode: 'needs_approval' },
  { when: 'has(args.amount) && args.amount >= 500', mode: 'blocked' },
  { when: 'has(args.id) && args.id in [9007199254740992]', mode: 'blocked' },
  { when: String.raw`"\n" in args`, mode: 'needs_approval' },
];
let world, server;

function answer({ method: verb, body }, response) {
  if (verb !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = parseExact(body.toString());
  if (id === undefined) return response.writeHead(202).end();
  const result = {
    initialize: `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}`,
    'tools/list': `{"tools":${TOOLS}}`,
    'tools/call': `{"content":[],"structuredContent":${stringifyExact(params?.arguments)}}`,
  }[method];
  const outcome = result ? `"result":${result}` : '"error":{"code":-32601,"message":"Unknown"}';
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`);
}

beforeAll(async () => {
  server = await startPlainServer(answer);
  const tools = { '*': { rules: RULES } };
  world = await startScriptedToolgate({
    connections: [roomyConnection('shop', { url: server.url }, { tools })],
  });
  await world.as('ada').run('connections.refresh', { id: 'shop' });
});
afterAll(async () => {
  await world?.stop();
  server?.stop();
});

async function post(path, json, tool = 'get_price') {
  const body = `{"tool":"shop__${tool}","arguments":${json}}`;
  return (await world.toolgate.fetch(path, { token: secretOf('proven'), body })).body;
}
const wasSent = (json) => server.heard.some(({ body }) => body.includes(`"arguments":${json}`));

test.each([
  ['{"amount":100}', 'run'],
  ['{"amount":19.99}', 'run'],
  ['{"amount":100.00000000000000000001}', 'wait'],
  ['{"amount":499.99999999999999999999}', 'refuse'],
  ['{"amount":1e400}', 'refuse'],
  ['{"id":9007199254740993}', 'run'],
  ['{"id":9007199254740992}', 'refuse'],
  ['{"id":"9007199254740992"}', 'refuse'],
])('a call and a dry run with %s both %s', async (json, verdict) => {
  const status = { run: 'succeeded', wait: 'awaiting_approval', refuse: 'refused' }[verdict];
  expect((await post('/v1/checks', json)).verdict).toBe(verdict);
  expect((await post('/v1/calls', json)).status).toBe(status);
  expect(wasSent(json)).toBe(verdict === 'run');
});

test('an MCP call that could not keep its digits is refused, and not sent rounded', async () => {
  const version = '2026-07-28';
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const params = { name: 'shop__get_price', arguments: parseExact('{"row":9007199254740993}') };
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
  const encoded = {
    'mcp-protocol-version': version,
    'mcp-method': 'tools/call',
    'mcp-name': `=?base64?${btoa(params.name)}?=`,
  };
  for (const [message, headers] of [
    [[call], {}],
    [{ ...call, params: { ...params, _meta } }, encoded],
  ]) {
    const { text } = await world.toolgate.fetch('/mcp', {
      token: secretOf('proven'),
      headers: { accept: 'application/json, text/event-stream', ...headers },
      body: stringifyExact(message),
    });
    expect(text).toContain('more digits');
  }
  expect(wasSent('{"row":')).toBe(false);
});

test('a server’s schema keeps its digits, for the agent and for the check', async () => {
  const [order] = (await world.as('proven').list()).filter(({ name }) => name.endsWith('order'));
  expect(stringifyExact(order.input_schema)).toContain('[9007199254740993]');
  expect((await post('/v1/checks', '{"shop":9007199254740993}', 'get_order')).verdict).toBe('run');
  const { error } = await post('/v1/checks', '{"shop":9007199254740992}', 'get_order');
  expect(error.why).toContain('shop must be one of 9007199254740993');
});

test('proposals that differ in a last digit stay apart, and an edit is judged exactly', async () => {
  const propose = (id) => post('/v1/calls', `{"amount":101,"id":${id}}`);
  const [first, second] = [await propose('9007199254740995'), await propose('9007199254740996')];
  expect(second.approval.id).not.toBe(first.approval.id);
  expect((await propose('9007199254740995')).approval.id).toBe(first.approval.id);

  const edit = '{"amount":101.00000000000000000001,"id":9007199254740993}';
  await world.as('ada').answer(first.approval.id, 'approve', { arguments: parseExact(edit) });
  expect((await world.ended('proven', first)).status).toBe('succeeded');
  expect(wasSent(edit)).toBe(true);
});

test('replay compares exactly', async () => {
  await post('/v1/calls', '{"limit":7.00000000000000000001}', 'get_order');
  await post('/v1/calls', '{"limit":7}', 'get_order');
  const rules = [{ when: 'has(args.limit) && args.limit > 7', mode: 'blocked' }];
  const { changes } = await world.as('ada').run('policy.replay', {
    change: { tool: { id: 'shop', upstream_name: 'get_order', rules } },
  });
  expect(changes).toMatchObject([{ from: 'run', to: 'refuse', calls: 1 }]);
});

test('an escaped key is checked, shown, sent and returned as it was written', async () => {
  // The first object stays alive while V8 reads the second.
  const json = String.raw`{"a":0,"\n":[{"b":0,"\\":1},{"c":{"b":0,"\t":1}}]}`;
  expect((await post('/v1/calls', String.raw`{"a":0,"\\":[]}`)).status).toBe('succeeded');
  const call = await post('/v1/calls', json);
  expect(call.status).toBe('awaiting_approval');
  const shown = await world.toolgate.fetch(`/v1/approvals/${call.approval.id}`, {
    token: secretOf('ada'),
  });
  expect(shown.text).toContain(json);

  await world.as('ada').answer(call.approval.id, 'approve');
  const { result } = await world.ended('proven', call);
  expect(wasSent(json)).toBe(true);
  expect(stringifyExact(result.structuredContent)).toBe(json);
});
