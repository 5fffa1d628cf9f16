import { secretOf, startPlainServer, startToolgate } from '@toolgate/testing';

const TOOLS = ['get_note', 'save_note'].map((name) => ({
  name,
  inputSchema: { type: 'object' },
  annotations: { destructiveHint: false },
}));
const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'flaky', version: '1' },
  },
  'tools/list': { tools: TOOLS },
  'tools/call': { content: [] },
};
let server, toolgate, agent, script, arrivals;

/** The server answers the next calls with these statuses, and then properly. */
function answerWith(...answers) {
  script = answers;
  arrivals = [];
}

beforeAll(async () => {
  server = await startPlainServer(({ method, body }, response) => {
    if (method !== 'POST') return response.writeHead(405).end();
    const { id, method: asked } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    if (asked === 'tools/call') arrivals.push(Date.now());
    if (asked === 'tools/call' && script.length > 0) {
      return response.writeHead(...script.shift()).end();
    }
    const outcome = RESULTS[asked]
      ? { result: RESULTS[asked] }
      : { error: { code: -32601, message: 'Method not found' } };
    return response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  });
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme', name: 'Acme' },
      people: [{ id: 'owner', name: 'Owner', email: 'owner@example.com', role: 'owner' }],
      agents: [{ id: 'proven', level: 4 }],
      connections: ['flaky', 'other'].map((id) => ({
        id,
        mcp: { url: server.url },
        tools: { '*': {} },
      })),
    },
  });
  agent = toolgate.as(secretOf('proven'));
});

afterAll(async () => {
  await toolgate?.stop();
  server.stop();
});

test.each([
  ['get_note', [[503], [503]], 'failed', 2],
  ['get_note', [[503]], 'succeeded', 2],
  ['get_note', [[400]], 'failed', 1],
  ['save_note', [[503]], 'outcome_unknown', 1],
  ['save_note', [[429]], 'failed', 1],
])('%s that is answered %j ends as %s, sent %i times', async (tool, answers, status, times) => {
  answerWith(...answers);
  expect((await agent.call(`flaky__${tool}`)).status).toBe(status);
  expect(arrivals).toHaveLength(times);
});

test('a read is tried again no sooner than Retry-After says', async () => {
  answerWith([429, { 'retry-after': '1' }]);
  expect((await agent.call('flaky__get_note')).status).toBe('succeeded');
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(990);
});

test('a connection that asks for longer than a call has is left alone, and no other is', async () => {
  answerWith([429, { 'retry-after': '600' }]);
  expect((await agent.call('flaky__get_note')).error.retry_after_seconds).toBe(600);
  expect(await agent.call('flaky__save_note')).toMatchObject({
    status: 'refused',
    error: { code: 'rate_limited' },
  });
  expect(arrivals).toHaveLength(1);
  expect((await agent.call('other__get_note')).status).toBe('succeeded');
});
