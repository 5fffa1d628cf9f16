import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { approve, listApprovals } from '@toolgate/contracts/approval';
import { reviewTool } from '@toolgate/contracts/connector';
import { problem } from '@toolgate/contracts/errors';
import { ExactNumber } from '@toolgate/contracts/json';
import { revokeKey } from '@toolgate/contracts/workspace';
import { freePort } from '@toolgate/testing';
import { ToolgateClient } from '../../src';

// Replies are scripted here, to see the wire and to play a proxy. apps/toolgate tests the real one.
let received;
let answer: (response: ServerResponse) => void;
let url: string;
let client: ToolgateClient;

const server = createServer(async (request, response) => {
  const { method, url, headers } = request;
  received.push({ method, url, headers, body: await text(request) });
  answer(response);
});

function replyWith(status: number, body: object | string, headers = {}) {
  answer = (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
}

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}/`;
  client = new ToolgateClient({ url, token: 't', retries: 0 });
});
beforeEach(() => {
  received = [];
  replyWith(200, {});
});
afterAll(() => server.close().closeAllConnections());

test('fields go in the path, the query or the body', async () => {
  await client.run(reviewTool, { id: 'crm', upstream_name: 'a/b?c' });
  await client.run(listApprovals, { limit: 5, cursor: 'a&b', status: undefined });
  await client.run(approve, { id: 'p1', reason: 'fine' });
  expect(received.map(({ method, url, body }) => [method, url, body])).toEqual([
    ['GET', '/v1/connections/crm/tools/a%2Fb%3Fc', ''],
    ['GET', '/v1/approvals?limit=5&cursor=a%26b', ''],
    ['POST', '/v1/approvals/p1/approve', '{"reason":"fine"}'],
  ]);
});

test.each(['', '.', '..'])('the id "%s" cannot lead to another route', async (key_id) => {
  await expect(client.run(revokeKey, { id: 'scout', key_id })).rejects.toThrow('key_id');
  expect(received).toEqual([]);
});

test('long numbers keep their digits both ways', async () => {
  const id = new ExactNumber('12345678901234567890');
  replyWith(200, `{"id":"c1","status":"succeeded","result":{"id":${id.digits}}}`);
  const call = await client.call('crm__get', { id }, { idempotencyKey: 'k', onBehalfOf: 'ada' });
  expect(call.result).toEqual({ id });
  expect(received).toMatchObject([
    {
      headers: { authorization: 'Bearer t', 'idempotency-key': 'k' },
      body: `{"tool":"crm__get","arguments":{"id":${id.digits}},"on_behalf_of":"ada"}`,
    },
  ]);
});

test('a refused call is returned, and a request that became no call is thrown', async () => {
  const refused = { id: 'c1', tool: 'a', status: 'refused', error: problem('blocked') };
  replyWith(403, refused);
  expect(await client.call('a')).toEqual(refused);

  const error = problem('unauthenticated');
  replyWith(401, { error });
  await expect(client.call('a')).rejects.toMatchObject({ problem: error });
});

test.each([200, 302, 502])(
  'a page with status %i is neither believed nor followed',
  async (status) => {
    replyWith(status, '<html>', { location: '/elsewhere' });
    await expect(client.run(listApprovals, {})).rejects.toThrow(`answered with status ${status}`);
    expect(received).toHaveLength(1);
  },
);

test('a request that was never sent is told apart from one that got no answer', async () => {
  const nobody = new ToolgateClient({ url: `http://127.0.0.1:${await freePort()}`, token: 't' });
  await expect(nobody.call('a')).rejects.toThrow('Nothing was sent');

  answer = (response) => response.destroy();
  await expect(client.call('a')).rejects.toMatchObject({
    problem: { next_step: expect.stringContaining('whether the request took effect') },
  });
});

test.each([
  { url: 'localhost:8080', token: 't' },
  { url: 'http://me:hunter2@localhost', token: 't' },
  { url: 'http://localhost', token: 'hunter2\nx' },
])('a bad address or token is refused without being quoted: %#', (options) => {
  expect(() => new ToolgateClient(options)).toThrow(/^(?!.*hunter2).*(address|token)/s);
});

describe('in an outage', () => {
  const done = { id: 'c1', tool: 'a', status: 'succeeded' };
  const keys = () => received.map(({ headers }) => headers['idempotency-key']);

  function dropFirst() {
    answer = (response) =>
      received.length === 1 ? response.destroy() : response.end(JSON.stringify(done));
  }

  test('a call is sent again with the same key and trace', async () => {
    dropFirst();
    const traced = new ToolgateClient({ url, token: 't', traceparent: () => 'trace' });
    expect(await traced.call('a')).toEqual(done);
    expect(keys()).toEqual([expect.any(String), keys()[0]]);
    expect(received.map(({ headers }) => headers.traceparent)).toEqual(['trace', 'trace']);
  });

  test('an answer that may have arrived is not sent again', async () => {
    dropFirst();
    const patient = new ToolgateClient({ url, token: 't' });
    await expect(patient.answer('p1', 'approve')).rejects.toThrow('No answer came');
    expect(received).toHaveLength(1);
  });

  test('only tools that were listed as free reads go without a key', async () => {
    const items = [
      { name: 'crm__get', connection: 'crm', permission: 'read' },
      { name: 'crm__set', connection: 'crm', permission: 'write' },
      { name: 'monid__get', connection: 'monid', permission: 'read' },
    ];
    const patient = new ToolgateClient({ url, token: 't' });
    replyWith(200, { items, next_cursor: null });
    await patient.list();
    received = [];
    replyWith(200, done);
    for (const { name } of items) await patient.call(name);
    expect(keys().map(Boolean)).toEqual([false, true, true]);
  });
});
