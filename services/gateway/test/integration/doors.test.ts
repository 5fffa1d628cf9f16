import { Validator } from '@seriousme/openapi-schema-validator';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { approve } from '@toolgate/contracts/approval';
import {
  rawServerPath,
  roomyConnection,
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
} from '@toolgate/testing';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const MIB = 1024 * 1024;
const token = secretOf('proven');
let world;

beforeAll(async () => {
  const PAGES = join(temporaryDirectory(), 'pages.json');
  const tool = (name) => ({ name, inputSchema: { type: 'object' } });
  writeFileSync(PAGES, JSON.stringify({ '': { tools: [tool('report'), tool('get_output')] } }));
  const mcp = { command: process.execPath, args: [rawServerPath], env: { PAGES } };
  const tools = { '*': {}, get_output: { permission: 'read', risks: [] } };
  world = await startScriptedToolgate({ connections: [roomyConnection('raw', mcp, { tools })] });
});
afterAll(() => world.stop());

const nested = (levels) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`;

const REST = {
  path: '/v1/calls',
  /** The levels of a body that lie around the arguments. */
  envelope: 1,
  bodyOf: (tool, args) => `{"tool":"${tool}","arguments":${args}}`,
  callOf: ({ body }) => body,
  resultOf: ({ body }) => body.result,
};
const MCP = {
  path: '/mcp',
  envelope: 2,
  bodyOf: (tool, args) =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${tool}","arguments":${args}}}`,
  callOf: ({ body }) => body.result._meta['toolgate/call'],
  resultOf: ({ body }) => body.result,
};

describe.each([REST, MCP])('$path', (door) => {
  const post = (body, key = token) => world.toolgate.fetch(door.path, { token: key, body });
  const call = (tool, args, key) => post(door.bodyOf(tool, args), key);
  const echo = (args) => door.bodyOf('notes__get_echo', args);

  test.each(
    [
      ['malformed JSON', '{"tool":', token, 400, 'malformed_json'],
      [
        'bytes that are not UTF-8',
        Buffer.from(echo('{"a":"é"}'), 'latin1'),
        token,
        400,
        'malformed_json',
      ],
      ['a bad key', echo('{}'), secretOf('nobody'), 401, 'unauthenticated'],
      ['a person’s token', echo('{}'), secretOf('ada'), 403, 'forbidden'],
      ['a body over 4 MiB', echo(`{"a":"${'x'.repeat(4 * MIB)}"}`), token, 413, 'too_large'],
      ['65 levels', echo(nested(65 - door.envelope)), token, 400, 'too_deep'],
      ['200,000 levels', echo(nested(200_000)), token, 400, 'too_deep'],
    ].map(([what, body, key, status, code]) => ({ what, body, key, status, code })),
  )('$what gets $status, and nothing is sent', async ({ body, key, status, code }) => {
    const sent = world.server.calls.length;
    const reply = await post(body, key);
    expect(reply.status).toBe(status);
    // A credential is turned away by HTTP, before any JSON-RPC is read.
    const isRpc = door === MCP && key === token;
    if (isRpc) {
      const error = { code: code === 'malformed_json' ? -32700 : -32600 };
      expect(reply.body).toMatchObject({ jsonrpc: '2.0', id: null, error });
    }
    expect(isRpc ? reply.body.error.data : reply.body.error).toEqual({
      code,
      why: expect.any(String),
      next_step:
        code === 'forbidden' ? expect.stringContaining('an agent’s key') : expect.any(String),
    });
    expect(world.server.calls).toHaveLength(sent);
  });

  test('a body over 4 MiB that announces no length is refused too', async () => {
    const response = await fetch(world.toolgate.url + door.path, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: new Blob([echo(`{"a":"${'x'.repeat(5 * MIB)}"}`)]).stream(),
      duplex: 'half',
    });
    const { error } = await response.json();
    expect([response.status, (error.data ?? error).code]).toEqual([413, 'too_large']);
  });

  test.each([
    ['notes__nothing', '{}', 404, 'unknown_tool'],
    ['notes__get_slow', '{"ms":"soon"}', 422, 'invalid_arguments'],
  ])('%s with %s is a refused call', async (tool, args, status, code) => {
    const reply = await call(tool, args);
    expect(reply.status).toBe(door === REST ? status : 200);
    expect(door.callOf(reply)).toMatchObject({ status: 'refused', error: { code } });
  });

  test('64 levels, a byte order mark and 3 MiB of arguments pass', async () => {
    const deep = await post(`\ufeff${echo(nested(64 - door.envelope))}`);
    expect(door.callOf(deep).status).toBe('succeeded');

    const text = `${door.path}${'é'.repeat(1.5 * MIB)}`;
    expect(door.callOf(await call('notes__save_note', JSON.stringify({ text }))).status).toBe(
      'succeeded',
    );
    expect(world.timesSent(text)).toBe(1);
  });

  test('a result of 10 MB passes unchanged, and again from the activity log', async () => {
    const reply = await call('notes__get_large', '{"bytes":10000000}');
    const again = await world.toolgate.fetch(`/v1/calls/${door.callOf(reply).id}`, { token });
    const expected = 'x'.repeat(10_000_000);
    for (const result of [door.resultOf(reply), again.body.result]) {
      expect(result.content[0].text === expected).toBe(true);
    }
  });

  test('large and small results that end together are each on record with their own call', async () => {
    const sizes = Array.from({ length: 60 }, (_, index) => index + (index % 3 ? 40_000 : 1));
    const onRecord = async (bytes) => {
      const { id } = door.callOf(await call('notes__get_large', JSON.stringify({ bytes })));
      const { body } = await world.toolgate.fetch(`/v1/calls/${id}`, { token });
      return body.result.content[0].text.length;
    };
    expect(await Promise.all(sizes.map(onRecord))).toEqual(sizes);
  });

  const AWKWARD =
    '{"id":9223372036854775807,"empty":{},"none":[{}],"__proto__":{"$x":1},"a.b":"\\ud800\\u0000"}';

  test('awkward arguments reach the approver and the server as they were written', async () => {
    const args = `{"door":"${door.path}",${AWKWARD.slice(1)}`;
    const waiting = door.callOf(await call('raw__report', args, secretOf('novice')));
    const { id } = waiting.approval;
    const shown = await world.toolgate.fetch(`/v1/approvals/${id}`, { token: secretOf('ada') });
    expect(shown.text).toContain(`"arguments":${args}`);

    await world.as('ada').run(approve, { id });
    const { result } = await world.ended('novice', waiting);
    expect(result.received.at(-1)).toContain(`"arguments":${args}`);
    const kept = await world.toolgate.fetch(`/v1/activity/${waiting.id}`, {
      token: secretOf('ada'),
    });
    expect(kept.text).toContain(`"arguments":${args}`);
  });

  test('an awkward result comes back as it was written', async () => {
    const member = `"structuredContent":${AWKWARD}`;
    const stdout = `{"jsonrpc":"2.0","id":$ID,"result":{"content":[],${member}}}\n`;
    const reply = await call('raw__get_output', JSON.stringify({ stdout }));
    const again = await world.toolgate.fetch(`/v1/calls/${door.callOf(reply).id}`, { token });
    expect(reply.text).toContain(member);
    expect(again.text).toContain(member);
  });
});

test('an upstream cannot set Toolgate’s `_meta`, and keeps its own', async () => {
  const _meta = { 'toolgate/call': { id: 'forged' }, 'Toolgate/error': {}, 'vendor/page': 2 };
  const stdout = `{"jsonrpc":"2.0","id":$ID,"result":${JSON.stringify({ content: [], _meta })}}\n`;
  const body = MCP.bodyOf('raw__get_output', JSON.stringify({ stdout }));
  const reply = await world.toolgate.fetch('/mcp', { token, body });

  expect(reply.body.result._meta).toEqual({
    'vendor/page': 2,
    'toolgate/call': expect.objectContaining({ id: expect.stringMatching(/^call_/) }),
  });
});

test('refusals of many huge field names do not stop the calls beside them', async () => {
  const agent = world.as('proven');
  const wrong = { ms: 'soon', ['k'.repeat(200_000)]: 1 };
  const calls = await Promise.all([
    ...Array.from({ length: 6 }, () => agent.call('notes__get_slow', wrong)),
    agent.call('notes__get_echo'),
  ]);
  expect(calls.map(({ status }) => status)).toEqual([...Array(6).fill('refused'), 'succeeded']);
});

test.each([
  ['/v1/nothing', 404, 'not_found'],
  ['/v1/calls/call_nothing', 404, 'not_found'],
  ['/v1/calls/%E0', 400, 'invalid_request'],
  ['/v1/calls/call_a?wait=soon', 400, 'invalid_request'],
])('GET %s gets %i with an error', async (path, status, code) => {
  expect(await world.toolgate.fetch(path, { token })).toMatchObject({
    status,
    body: { error: { code } },
  });
});

test('/openapi.json is valid OpenAPI 3.1, and each route in it is served behind a key', async () => {
  const { text } = await world.toolgate.fetch('/openapi.json');
  const validator = new Validator();
  expect(await validator.validate(JSON.parse(text))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');

  const routes = Object.entries(JSON.parse(text).paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const defined = PUBLIC_OPERATIONS.map(({ route }) => `${route.method} ${route.path}`);
  expect(routes.toSorted()).toEqual(
    [...defined, 'GET /v1/feed', 'POST /v1/hooks/{workspace}/{trigger}'].toSorted(),
  );
  const open = defined.filter((_, index) =>
    PUBLIC_OPERATIONS[index].route.access.includes('anyone'),
  );
  for (const route of routes.filter((each) => !open.includes(each))) {
    const [method, path] = route.replaceAll(/\{\w+\}/g, 'x').split(' ');
    expect([route, (await world.toolgate.fetch(path, { method })).status]).toEqual([route, 401]);
  }
});
