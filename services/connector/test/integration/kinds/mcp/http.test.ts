import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { startHttpToolServer } from '@toolgate/testing';
import { afterTest, open, until } from './links';

const STREAM = { 'content-type': 'text/event-stream' };
const event = (id, result) => `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\r\n\r\n`;

function sendJson(response, id, result, headers = {}) {
  response.writeHead(200, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
}

async function toolServer(options) {
  const server = await startHttpToolServer(options);
  afterTest(() => server.stop());
  return server;
}

/** A server that makes a plain handshake of either generation, unless `handle` returns something. */
async function rawServer(handle, generation = 'legacy') {
  const requests = [];
  const http = createServer(async (request, response) => {
    const message = JSON.parse((await text(request)) || '{}');
    const { id, method = request.method } = message;
    const seen = { ...message, method, url: request.url, headers: request.headers, response };
    requests.push({ ...seen, port: request.socket.remotePort });
    if (handle(seen)) return;
    if (method === 'initialize') {
      const serverInfo = { name: 'raw', version: '1' };
      const greeting = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo };
      sendJson(response, id, greeting, { 'mcp-session-id': `session-${requests.length}` });
    } else if (method === 'server/discover' && generation === 'modern') {
      const cache = { ttlMs: 0, cacheScope: 'private', resultType: 'complete' };
      sendJson(response, id, { supportedVersions: ['2026-07-28'], capabilities: {}, ...cache });
    } else if (method === 'tools/call' || method === 'ping') {
      sendJson(response, id, { content: [] });
    } else response.writeHead(method.startsWith('notifications/') ? 202 : 405).end();
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => http.close().closeAllConnections());
  const origin = `http://127.0.0.1:${http.address().port}`;
  const got = (method) => requests.filter((request) => request.method === method);
  return { http, origin, url: `${origin}/mcp`, requests, got };
}

const onCall = (handle) => (request) => request.method === 'tools/call' && handle(request);

describe('opening', () => {
  it.each(['legacy', 'modern', 'sse'])('names a missing key of a %s server', async (generation) => {
    const { url } = await toolServer({ generation, requiredHeader: { name: 'key', value: 'a' } });
    await expect(open({ url })).rejects.toThrow('HTTP 401 (Unauthorized). Check the credentials');
  });

  it('names a refused connection', async () => {
    const server = await toolServer({ generation: 'legacy' });
    await server.stop();
    await expect(open({ url: server.url })).rejects.toThrow(
      `127.0.0.1:${server.port}: connection refused`,
    );
  });

  it("keeps the path, the query and the secrets out of a server's complaint", async () => {
    const { origin } = await rawServer(({ response, url, headers }) =>
      response.writeHead(404).end(`No ${url} for ${headers.authorization}`),
    );
    const target = { url: `${origin}/s/key?t=1`, headers: { Authorization: 'Bearer abc' } };

    await expect(open({ ...target, secrets: ['abc'] })).rejects.toThrow(
      new Error(
        'The server answered HTTP 404 (Not Found). It said: No [hidden][hidden] for Bearer [hidden]',
      ),
    );
  });

  it('names a web page, a bad address and a bad header', async () => {
    const { url } = await rawServer(({ response }) => response.end('<html></html>'));
    await expect(open({ url })).rejects.toThrow('held no MCP answer');
    await expect(open({ url: 'mcp' })).rejects.toThrow('not a URL');
    await expect(open({ url: url.replace('//', '//a:b@') })).rejects.toThrow(
      'Authorization header',
    );
    await expect(open({ url, headers: { Key: 'a\nb' } })).rejects.toThrow('invalid key header');
  });

  it.each([
    ['fails', (response) => response.writeHead(500).end()],
    ['says nothing', () => true],
  ])('reaches an older server that %s at the first request', async (_, misbehave) => {
    const { url } = await rawServer(
      ({ method, response }) => method === 'server/discover' && misbehave(response),
    );
    const { result } = await open({ url, connectTimeoutMs: 4000 });
    expect(await result('any')).toEqual({ content: [] });
  });

  it('sends nothing to another origin', async () => {
    const other = await rawServer(() => false);
    const redirecting = await rawServer(({ response }) =>
      response.writeHead(307, { location: other.url }).end(),
    );
    const announcing = await rawServer(({ response }) =>
      response.writeHead(200, STREAM).write(`event: endpoint\ndata: ${other.url}\n\n`),
    );

    await expect(open({ url: redirecting.url })).rejects.toThrow('does not follow this redirect');
    await expect(open({ url: announcing.url })).rejects.toThrow('another origin');
    expect(other.requests).toEqual([]);
  });

  it('follows a redirect that adds a slash, once', async () => {
    const { url, requests } = await rawServer(
      ({ url, response }) => url === '/mcp' && response.writeHead(307, { location: '/mcp/' }).end(),
    );
    expect(await (await open({ url })).result('any')).toEqual({ content: [] });
    expect(requests.filter((request) => request.url === '/mcp')).toHaveLength(1);
  });
});

describe('a call', () => {
  it('is rejected only by a status that shows that nothing ran, and is sent once', async () => {
    const { url, got } = await rawServer(
      onCall(
        ({
          response,
          params: {
            arguments: [status, headers, error],
          },
        }) => response.writeHead(status, headers).end(JSON.stringify({ error })),
      ),
    );
    const { call, seen } = await open({ url });
    const cases = [
      [[400, {}, { code: -32602, message: 'Give a session_id' }], { kind: 'rejected' }],
      [[401], { kind: 'rejected', httpStatus: 401 }],
      [[429, { 'retry-after': '7' }], { kind: 'rejected', retryAfterMs: 7000 }],
      [[429, { 'retry-after': 'Wed, 01 Jan 2020 00:00:00 GMT' }], { retryAfterMs: 0 }],
      [[400, {}, { code: -32603 }], { kind: 'lost' }],
      [[408], { kind: 'lost' }],
      [[303, { location: '/done' }], { kind: 'lost' }],
      [[202], { kind: 'lost' }],
      [[500], { kind: 'lost', cause: 'broken', httpStatus: 500 }],
      [[503, { 'retry-after': '2' }], { kind: 'lost', retryAfterMs: 2000 }],
    ];
    for (const [orders, answer] of cases) expect(await call('any', orders)).toMatchObject(answer);
    expect(got('tools/call')).toHaveLength(cases.length);
    expect(seen.broken).toEqual([]);
  });

  it('reuses connections', async () => {
    const { url, got } = await rawServer(() => false);
    const { result } = await open({ url });
    for (let count = 0; count < 30; count++) await result('any');
    expect(new Set(got('tools/call').map(({ port }) => port)).size).toBeLessThanOrEqual(3);
  });

  it('is not sent to a server that has stopped listening, which may finish the others', async () => {
    const { url, http, got } = await rawServer(
      onCall(() => true),
      'modern',
    );
    const { call, seen } = await open({ url });
    const earlier = call('any');
    await until(() => got('tools/call').length === 1);
    http.close();

    let answer;
    await until(async () => (answer = await call('any')).kind !== 'lost');
    expect(answer).toEqual({ kind: 'not_sent', detail: expect.stringContaining('refused') });
    expect(seen.broken).toEqual([]);

    const [{ response, id }] = got('tools/call');
    sendJson(response, id, { content: [] });
    expect(await earlier).toMatchObject({ kind: 'result' });
    expect(seen.broken).toEqual([answer.detail]);
  });

  it.each([
    ['legacy', 1, 'ping'],
    ['modern', 0, 'server/discover'],
  ])('is cancelled in the %s way when its time runs out', async (generation, notices, pulse) => {
    const { url, got } = await rawServer(
      onCall(() => true),
      generation,
    );
    const { call } = await open({ url });
    const pulsesBefore = got(pulse).length;
    expect(await call('any', {}, 500)).toMatchObject({ kind: 'lost', cause: 'timeout' });

    await until(() => got('tools/call')[0]?.response.closed && got(pulse).length > pulsesBefore);
    await until(() => got('notifications/cancelled').length >= notices);
    expect(got('notifications/cancelled')).toHaveLength(notices);
  });

  it('gets the rest of a stream that was cut, without being sent again', async () => {
    const { url, got } = await rawServer(({ method, response, headers }) => {
      if (method === 'tools/call') {
        return response.writeHead(200, STREAM).end('id: e1\nretry: 5\ndata:\n\n');
      }
      if (headers['last-event-id'] !== 'e1') return false;
      return response.writeHead(200, STREAM).write(event(got('tools/call')[0].id, { late: true }));
    });
    expect(await (await open({ url })).result('any')).toEqual({ late: true });
    expect(got('tools/call')).toHaveLength(1);
    await until(() => got('GET').at(-1).response.closed);
  });

  it('mirrors its name and marked arguments in the headers of 2026', async () => {
    const { url, got } = await rawServer(() => false, 'modern');
    const marked = (name) => ({ 'x-mcp-header': name });
    const inner = { properties: { id: marked('Id') } };
    const properties = { a: marked('Region'), b: marked('Note'), c: marked('Absent'), inner };
    await (
      await open({ url })
    ).result(
      { name: 'café', inputSchema: { properties } },
      '{"a":"eu-1","b":"x\\r\\ny","c":null,"inner":{"id":9007199254740993}}',
    );

    const sent = Object.entries(got('tools/call')[0].headers);
    expect(Object.fromEntries(sent.filter(([name]) => name.startsWith('mcp-')))).toEqual({
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': '=?base64?Y2Fmw6k=?=',
      'mcp-param-region': 'eu-1',
      'mcp-param-note': '=?base64?eA0KeQ==?=',
      'mcp-param-id': '9007199254740993',
    });
  });
});

describe('a session', () => {
  it('is renewed when the server forgets it, and each call runs once', async () => {
    const server = await toolServer({ generation: 'legacy' });
    const { result, seen } = await open({ url: server.url });
    server.forgetSessions();

    await Promise.all(['a', 'b', 'c'].map((text) => result('save_note', { text })));
    expect(server.calls.map((call) => call.arguments.text).sort()).toEqual(['a', 'b', 'c']);

    // Once for the new session, and once for its new stream.
    await until(() => seen.toolsChanged === 2);
    server.setTools([]);
    await until(() => seen.toolsChanged === 3);
    expect(seen.broken).toEqual([]);
  });

  it('is renewed only once for a call, and ended at close', async () => {
    const { url, got } = await rawServer(onCall(({ response }) => response.writeHead(404).end()));
    const { upstream, call } = await open({ url });

    expect(await call('any')).toMatchObject({ kind: 'rejected', httpStatus: 404 });
    await upstream.close();
    const sessionsOf = (method) => got(method).map(({ headers }) => headers['mcp-session-id']);
    expect(new Set(sessionsOf('tools/call')).size).toBe(2);
    expect(sessionsOf('DELETE')).toEqual(sessionsOf('tools/call').slice(1));
  });

  it('that cannot be renewed leaves its call unsent', async () => {
    const { url, got } = await rawServer(
      ({ response }) => got('tools/call').length > 0 && response.writeHead(404).end(),
    );
    const { call, seen } = await open({ url });

    expect(await call('any')).toMatchObject({ kind: 'not_sent' });
    expect(seen.broken).toEqual([expect.stringContaining('ended its session')]);
  });

  it.each(['legacy', 'modern', 'sse'])(
    'of a %s server breaks when that stops',
    async (generation) => {
      const server = await toolServer({ generation });
      const { call, seen } = await open({ url: server.url });
      await server.stop();

      await until(() => seen.broken.length > 0);
      expect(await call('get_echo')).toMatchObject({ kind: 'not_sent' });
      expect(seen.broken).toHaveLength(1);
    },
  );
});
