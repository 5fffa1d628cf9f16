import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readConfig } from '@toolgate/cli';
import { applyConfig } from '@toolgate/contracts/config';
import { refreshConnection } from '@toolgate/contracts/connector';
import {
  secretOf,
  startToolgate,
  temporaryDirectory,
  withSecrets,
  type TestToolgate,
} from '@toolgate/testing';
import {
  startLocalServer,
  type LocalServer,
  type Received,
  type Reply,
} from '../shared/local-server';

const KEY = 'marked-shop-key';
const LONG = '9223372036854775807';

const shopAt = (path: string) => `
openapi: 3.1.0
paths:
  /${path}/{id}:
    parameters: [{ name: id, in: path, schema: { type: integer, format: int64, maximum: ${LONG} } }]
    put:
      operationId: updateOrder
      requestBody: { content: { application/json: { schema: { type: object } } } }
  /samples/{name}:
    get: { operationId: getSample }
`;

const SAMPLES: Record<string, Reply> = {
  list: [200, [1], { link: '</samples/list?page=2>; rel="next"' }],
  empty: [204],
  latin: [200, Buffer.from('café', 'latin1'), { 'content-type': 'text/csv; charset=ISO-8859-1' }],
  image: [200, Buffer.from([0, 255]), { 'content-type': 'image/png' }],
  pdf: [200, Buffer.from([0, 255]), { 'content-type': 'application/pdf' }],
  leak: [200, Buffer.from(KEY), { 'content-type': 'application/zip' }],
  broken: [200, `{"key": ${KEY}`],
};

function shop({ method, url, headers, body }: Received): Reply {
  if (headers['x-api-key'] !== KEY) return [401];
  if (url.pathname === '/openapi.yaml') return [200, shopAt('orders')];
  if (method === 'PUT') return url.pathname.endsWith('/500') ? [500] : [200, body];
  return SAMPLES[url.pathname.replace('/samples/', '')] ?? [404, { message: 'No such sample' }];
}

const folder = temporaryDirectory();
const file = join(folder, 'shop.yaml');
let toolgate: TestToolgate;
let server: LocalServer;

function configWith(document: string) {
  const headers = { 'X-Api-Key': KEY };
  const tools = { '*': {}, updateOrder: { risks: [] } };
  return withSecrets({
    workspace: { id: 'acme' },
    people: [{ id: 'owner', role: 'owner' }],
    agents: [{ id: 'scout', level: 4 }],
    connections: [
      { id: 'shop', openapi: { document, base_url: server.url, headers }, tools },
      { id: 'fetched', openapi: { document: `${server.url}/openapi.yaml`, headers }, tools },
    ],
  });
}

const call = (tool: string, args: Record<string, unknown>) =>
  toolgate.as(secretOf('scout')).call(tool, args);
const refresh = () => toolgate.as(secretOf('owner')).run(refreshConnection, { id: 'shop' });

beforeAll(async () => {
  server = await startLocalServer(shop);
  writeFileSync(file, shopAt('orders'));
  toolgate = await startToolgate({ config: configWith(file) });
});

afterAll(async () => {
  await toolgate.stop();
  server.stop();
});

test.each(['shop', 'fetched'])('64-bit numbers survive both ways through %s', async (id) => {
  const body = `{"tool":"${id}__updateOrder","arguments":{"id":${LONG},"body":{"n":9007199254740993}}}`;
  const reply = await toolgate.fetch('/v1/calls', { token: secretOf('scout'), body });
  expect(reply.text).toContain('"structuredContent":{"n":9007199254740993}');
  expect(server.received.at(-1)?.url.pathname).toBe(`/orders/${LONG}`);
});

test.each([
  ['list', [{ text: '[1]' }, { text: 'link: </samples/list?page=2>; rel="next"' }], false],
  ['empty', [{ text: 'HTTP 204 No Content' }], false],
  ['latin', [{ text: 'café' }], false],
  ['image', [{ type: 'image', data: 'AP8=', mimeType: 'image/png' }], false],
  ['pdf', [{ type: 'resource', resource: { blob: 'AP8=', mimeType: 'application/pdf' } }], false],
  ['leak', [{ text: expect.stringContaining('withheld') }], false],
  ['broken', [{ text: '{"key": [hidden]' }], false],
  ['none', [{ text: '{"message":"No such sample"}' }, { text: 'HTTP 404 Not Found' }], true],
])('the reply "%s" becomes a tool result', async (name, content, isError) => {
  expect((await call('shop__getSample', { name })).result).toMatchObject({ content, isError });
});

test('a change that meets a 500 has an unknown outcome, and is sent once', async () => {
  expect((await call('shop__updateOrder', { id: 500, body: {} })).status).toBe('outcome_unknown');
  expect(server.received.filter(({ url }) => url.pathname === '/orders/500')).toHaveLength(1);
});

test('the API takes a document as text, and neither a file nor a private address', async () => {
  const create = (openapi: object) =>
    toolgate.fetch('/v1/connections', {
      token: secretOf('owner'),
      body: { id: 'typed', openapi, confirm_badge: true },
    });
  const base_url = 'https://api.shop.example';
  expect((await create({ document: file, base_url })).text).toContain(
    'Only the configuration file',
  );
  expect((await create({ document: shopAt('orders'), base_url: server.url })).status).toBe(400);
  expect((await create({ document: `${server.url}/openapi.yaml`, base_url })).status).toBe(400);
  expect((await create({ document: shopAt('orders'), base_url })).body).toMatchObject({
    status: 'ready',
    tools: 2,
  });
});

test('the command line uploads a YAML file as it is', async () => {
  const flags = `--id uploaded --confirm-badge --json --openapi.base-url https://api.shop.example`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [
      'dist/toolgate.js',
      'connections',
      'create',
      ...flags.split(' '),
      '--token',
      secretOf('owner'),
      '--openapi.document',
      `@${file}`,
    ],
    { env: { TOOLGATE_URL: toolgate.url } },
  );
  expect(JSON.parse(stdout)).toMatchObject({ status: 'ready', tools: 2 });
});

test('a refresh reads the file again, and holds an operation whose path has changed', async () => {
  writeFileSync(file, shopAt('refunds'));
  expect(await refresh()).toMatchObject({ tools: 2, held_tools: 1 });
  expect((await call('shop__updateOrder', { id: 1 })).error?.code).toBe('tool_held');
  writeFileSync(file, 'openapi: 3.1.0\npaths: {]');
  expect((await refresh()).failure).toContain('at line 2');
});

test('applying a configuration carries the document to a connector that lacks the file', async () => {
  const path = join(folder, 'toolgate.json');
  writeFileSync(path, JSON.stringify(configWith('./shop.yaml')));
  for (const [resource, held_tools] of [
    ['orders', 0],
    ['returns', 1],
  ] as const) {
    writeFileSync(file, shopAt(resource));
    const config = await readConfig(path);
    await toolgate
      .as(toolgate.operatorKey)
      .run(applyConfig, { config, directory: toolgate.directory });
    expect(await refresh()).toMatchObject({ status: 'ready', held_tools });
  }
});
