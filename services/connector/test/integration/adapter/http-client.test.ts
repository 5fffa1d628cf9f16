import { freePort, startPlainServer } from '@toolgate/testing';
import { answerWithin, jsonResult } from '../../../src/adapter/answers';
import { Credentials } from '../../../src/adapter/credentials';
import { HttpClient } from '../../../src/adapter/http-client';
import { isBoundTo } from '../../../src/vault/references';

const KEY = 'a-key-from-the-vault';
let server, other, client;

const failureOf = (request) =>
  request.then(
    () => undefined,
    ({ failure }) => failure,
  );

beforeAll(async () => {
  other = await startPlainServer();
  server = await startPlainServer(({ path, headers }, response) => {
    const [, what, detail] = path.split('/');
    if (what === 'echo') return response.end(JSON.stringify(headers));
    if (what === 'cut') return response.destroy();
    if (what === 'hang') return undefined;
    const location = detail && decodeURIComponent(detail);
    return response
      .writeHead(Number(what), { 'retry-after': '7', ...(location && { location }) })
      .end('words');
  });
  const credentials = new Credentials('acme', { secret: async () => ({ value: KEY }) }, []);
  const options = { url: server.url, headers: { 'X-Key': '{{secrets.key}}' } };
  const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
  client = new HttpClient(options, { publicOnly: false, resolve }, credentials);
});

afterAll(async () => {
  await client.close();
  server.stop();
  other.stop();
});

test('a secret is filled in only where the set-up names it, and its echo is hidden', async () => {
  const reply = await client.request({
    path: '/echo',
    headers: { 'x-argument': '{{secrets.key}}' },
  });
  expect(server.heard.at(-1).headers).toMatchObject({
    'x-key': KEY,
    'x-argument': '{{secrets.key}}',
  });
  expect(reply.json()).toMatchObject({ 'x-key': '[hidden]' });
});

test.each([
  ['/400', { kind: 'rejected' }],
  ['/429', { kind: 'rejected', retryAfterMs: 7000 }],
  ['/409', { kind: 'errored' }],
  ['/503', { kind: 'lost', retryAfterMs: 7000 }],
  ['/cut', { kind: 'lost', cause: 'broken' }],
])('a POST to %s ends as %j, and is sent once', async (path, failure) => {
  expect(await failureOf(client.request({ method: 'POST', path }))).toMatchObject(failure);
  expect(server.heard.filter((each) => each.path === path)).toHaveLength(1);
});

test('a reply is bounded, and a request that cannot connect was not sent', async () => {
  expect(await failureOf(client.request({ path: '/200', maxBytes: 2 }))).toMatchObject({
    cause: 'too_large',
  });
  const nowhere = new HttpClient(
    { url: `http://127.0.0.1:${await freePort()}` },
    { publicOnly: false },
  );
  expect(await failureOf(nowhere.request())).toMatchObject({ kind: 'not_sent' });
  await nowhere.close();
});

test('another origin gets no credential and no change, and another host must be public', async () => {
  const via = (address) => `/307/${encodeURIComponent(address)}`;
  expect(await failureOf(client.request({ path: other.url }))).toMatchObject({ kind: 'rejected' });
  expect(await failureOf(client.request({ method: 'POST', path: via(other.url) }))).toMatchObject({
    kind: 'rejected',
  });
  const disguised = `https://files.vendor.example:${new URL(other.url).port}`;
  expect((await failureOf(client.request({ path: via(disguised) }))).detail).toContain(
    'not on the public internet',
  );
  expect(other.heard).toEqual([]);

  await client.request({ path: via(other.url) });
  expect(other.heard[0].headers).not.toHaveProperty('x-key');
});

test('a call whose first change went through is never said not to have run', async () => {
  const answer = await answerWithin({ timeoutMs: 50_000 }, async (scope) => {
    await client.request({ method: 'POST', path: '/200' }, scope);
    return jsonResult(await client.request({ method: 'POST', path: '/422' }, scope));
  });
  expect(answer.kind).toBe('errored');
});

test('a pattern takes in only the hosts below it', () => {
  const hosts = [
    'api.example.com',
    'example.com',
    'badexample.com',
    'api.example.com.other.example',
  ];
  expect(hosts.filter((host) => isBoundTo(['*.example.com'], host))).toEqual(['api.example.com']);
});

test('a call that is stopped sends no first request, and no change after its reads', async () => {
  let isAllowed = true;
  const scope = () => ({ mayLeave: async () => isAllowed });
  const [reading, changing] = [scope(), scope()];
  const post = { method: 'POST', path: '/200' };
  await client.request({ path: '/200' }, reading);
  await client.request(post, changing);
  isAllowed = false;
  const before = server.heard.length;

  const stopped = { kind: 'not_sent', isStopped: true };
  expect(await failureOf(client.request({ path: '/200' }, scope()))).toMatchObject(stopped);
  expect(await failureOf(client.request(post, reading))).toMatchObject(stopped);
  expect(server.heard).toHaveLength(before);
  // A change of several requests is not left half made.
  expect((await client.request(post, changing)).status).toBe(200);
});
