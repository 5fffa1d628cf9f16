import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { approve, decline } from '@toolgate/contracts/approval';
import {
  roomyConnection,
  secretOf,
  startPlainServer,
  startScriptedToolgate,
  waitFor,
} from '@toolgate/testing';

const PATH_KEY = 'q7ZkP2xVb9LmT4cRw8YhN3dF';
const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} } };
const marked = { type: 'object', properties: { text: { type: 'string', 'x-mcp-header': 'Text' } } };
const TOOLS = [
  { name: 'get_job', inputSchema: marked, annotations: { readOnlyHint: true } },
  { name: 'save_job', inputSchema: marked, annotations: { destructiveHint: false } },
];

/** By `text`. Each runs until the test ends it. */
const jobs = new Map();
const clients = [];
let world, server;

function serveJobs({ method: verb, body }, response) {
  if (verb !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(body);
  const write = (message) =>
    response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  const answer = (result) => (write({ id, result }), response.end());
  if (method === 'notifications/cancelled') {
    [...jobs.values()].find((job) => job.id === params.requestId).isCancelled = true;
  }
  if (id === undefined) return response.writeHead(202).end();
  if (method === 'server/discover') return response.writeHead(400).end();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (method === 'tools/list') return answer({ tools: TOOLS });
  if (method === 'initialize') {
    const serverInfo = { name: 'jobs', version: '1' };
    return answer({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo });
  }
  const { progressToken } = params._meta;
  jobs.set(params.arguments.text, {
    id,
    progressToken,
    report: (more) =>
      write({ method: 'notifications/progress', params: { progressToken, ...more } }),
    end: (text = 'Done') => answer({ content: [{ type: 'text', text }] }),
  });
}

beforeAll(async () => {
  server = await startPlainServer(serveJobs);
  world = await startScriptedToolgate({
    processes: { gateway: 2 },
    connections: [roomyConnection('jobs', { url: `${server.url}/s/${PATH_KEY}/mcp` })],
  });
  await asOwner('/v1/connections/jobs/refresh', {});
});
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
afterAll(async () => {
  await world.stop();
  server.stop();
});

const asOwner = (path, body, method) =>
  world.toolgate.fetch(path, { token: secretOf('ada'), body, method });
const started = (text) => waitFor(() => jobs.get(text));
const callOf = (result) => result._meta['toolgate/call'];

/** Its requests go to the two gateways in turn. */
async function connect(mode, key = secretOf('proven')) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const seen = { changes: 0, streams: 0 };
  let turn = 0;
  const transport = new StreamableHTTPClientTransport(new URL('/mcp', world.toolgate.url), {
    requestInit: { headers: { authorization: `Bearer ${key}` } },
    async fetch(_, init) {
      const response = await fetch(`${world.toolgate.urls[turn++ % 2]}/mcp`, init);
      if (init.method === 'GET' && response.ok) seen.streams += 1;
      return response;
    },
  });
  client.setNotificationHandler('notifications/tools/list_changed', () => void seen.changes++);
  await client.connect(transport);
  clients.push(client);
  if (mode === 'legacy') await waitFor(() => seen.streams > 0);
  else await client.listen({ toolsListChanged: true });
  return { client, seen };
}

async function rpc(agent, method, params, { capabilities = TASKS, signal } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  const response = await fetch(`${world.toolgate.urls[1]}/mcp`, {
    method: 'POST',
    signal,
    headers: {
      authorization: `Bearer ${secretOf(agent)}`,
      'content-type': 'application/json',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      'mcp-name': params.name ?? params.taskId,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }),
  });
  return response.json();
}

const startTask = async (agent, name, text) =>
  (await rpc(agent, 'tools/call', { name, arguments: { text } })).result;
const endOf = (agent, { taskId }) =>
  waitFor(async () => {
    const { result } = await rpc(agent, 'tasks/get', { taskId });
    return result.status !== 'working' && result;
  });

describe.each(['auto', 'legacy'])('a client in the mode %s', (mode) => {
  test('hears of rising progress, and neither that nor the result holds the URL’s key', async () => {
    const { client } = await connect(mode);
    const heard = [];
    const call = client.callTool(
      { name: 'jobs__get_job', arguments: { text: `progress ${mode}` } },
      { onprogress: (report) => heard.push(report) },
    );
    const job = await started(`progress ${mode}`);
    job.report({ progress: 1, total: 3, message: `Using ${PATH_KEY}` });
    job.report({ progress: 1 });
    job.report({ progress: 2.5 });
    await waitFor(() => heard.length >= 2);
    job.end(`Used ${PATH_KEY}`);
    expect((await call).content[0].text).toBe('Used [hidden]');
    expect(heard).toEqual([
      { progress: 1, total: 3, message: 'Using [hidden]' },
      { progress: 2.5 },
    ]);
  });

  test('cancels its own read at the server, and not one of the same number', async () => {
    const stop = new AbortController();
    const begin = async (text, options) => {
      const { client } = await connect(mode);
      const call = client.callTool({ name: 'jobs__get_job', arguments: { text } }, options);
      return { outcome: call.catch(() => 'cancelled'), job: await started(text) };
    };
    const mine = await begin(`mine ${mode}`, { signal: stop.signal });
    const other = await begin(`other ${mode}`);
    expect(other.job.progressToken).toBeUndefined();
    stop.abort();
    await waitFor(() => mine.job.isCancelled);
    other.job.end();
    expect(callOf(await other.outcome).status).toBe('succeeded');
  });

  test('is told when its own tool list changes, and not when another agent’s does', async () => {
    const path = '/v1/connections/notes/tools/get_junk';
    const [proven, novice] = [await connect(mode), await connect(mode, secretOf('novice'))];
    await asOwner(path, { agents: ['proven'] }, 'PATCH');
    await waitFor(() => novice.seen.changes === 1);
    await asOwner(path, { agents: ['proven', 'novice'] }, 'PATCH');
    await waitFor(() => novice.seen.changes === 2);
    expect(proven.seen.changes).toBe(0);
  });
});

test('a stream of changes ends when its key is revoked', async () => {
  const { body } = await asOwner('/v1/agents/aide/keys', {});
  const headers = { authorization: `Bearer ${body.secret}`, accept: 'text/event-stream' };
  const stream = await fetch(`${world.toolgate.urls[1]}/mcp`, { headers });
  expect(stream.status).toBe(200);
  await asOwner(`/v1/agents/aide/keys/${body.id}`, undefined, 'DELETE');
  expect(await stream.text()).not.toContain('data:');
});

test('clients are not asked to repeat arguments in headers', async () => {
  const { tools } = await (await connect('auto')).client.listTools();
  const { inputSchema } = tools.find(({ name }) => name === 'jobs__get_job');
  expect(inputSchema.properties).toEqual({ text: { type: 'string' } });
});

describe('a task', () => {
  test('stands for a call that waits, for its own agent alone, and ends with the result', async () => {
    const task = await startTask('novice', 'notes__save_note', 'as a task');
    expect(task).toMatchObject({ resultType: 'task', status: 'working' });
    expect(Math.abs(Date.parse(task.createdAt) - Date.now())).toBeLessThan(60_000);
    for (const method of ['tasks/get', 'tasks/cancel']) {
      expect((await rpc('proven', method, { taskId: task.taskId })).error.code).toBe(-32602);
    }
    const { approval } = callOf(await waiting(task));
    await world.as('ada').run(approve, { id: approval.id });
    expect(await endOf('novice', task)).toMatchObject({
      status: 'completed',
      result: { structuredContent: { text: 'as a task' } },
    });
  });

  const waiting = ({ taskId }) =>
    waitFor(async () => {
      const { result } = await rpc('novice', 'tasks/get', { taskId });
      return result.statusMessage?.includes('/approvals/') && result;
    });

  test('that is declined completes with an error, and one that is cancelled is withdrawn', async () => {
    const declined = await waiting(await startTask('novice', 'notes__save_note', 'declined'));
    await world.as('ada').run(decline, { id: callOf(declined).approval.id });
    expect(await endOf('novice', declined)).toMatchObject({
      status: 'completed',
      result: { isError: true },
    });

    const unwanted = await waiting(await startTask('novice', 'notes__save_note', 'unwanted'));
    await rpc('novice', 'tasks/cancel', { taskId: unwanted.taskId });
    expect((await endOf('novice', unwanted)).status).toBe('cancelled');
    const { body } = await asOwner(`/v1/approvals/${callOf(unwanted).approval.id}`);
    expect(body.status).toBe('withdrawn');
  });

  test('whose change has left cannot be cancelled, and keeps its real outcome', async () => {
    const task = await startTask('proven', 'jobs__save_job', 'left');
    const job = await started('left');
    await rpc('proven', 'tasks/cancel', { taskId: task.taskId });
    job.end();
    expect(callOf(await endOf('proven', task)).status).toBe('succeeded');
    expect(job.isCancelled).toBeUndefined();
  });
});

test('a queued change that is cancelled over REST is never sent', async () => {
  const texts = Array.from({ length: 128 }, (_, index) => `filler ${index}`);
  const fillers = texts.map((text) => world.as('proven').call('jobs__get_job', { text }));
  await Promise.all(texts.map(started));
  const { taskId: id } = await startTask('proven', 'jobs__save_job', 'queued');
  await expect(world.as('novice').run('calls.cancel', { id })).rejects.toThrow('no call');
  await world.as('proven').run('calls.cancel', { id });
  for (const text of texts) jobs.get(text).end();
  await Promise.all(fillers);

  const call = await world.ended('proven', { id });
  expect(call).toMatchObject({ status: 'refused', error: { code: 'cancelled' } });
  expect(jobs.has('queued')).toBe(false);
});

test('hanging up leaves a proposal, which runs once it is approved', async () => {
  await world.toolgate.kill('approval');
  const stop = new AbortController();
  const params = { name: 'notes__send_email', arguments: { text: 'hung up' } };
  const call = rpc('aide', 'tools/call', params, { capabilities: {}, signal: stop.signal });
  await waitFor(async () => (await asOwner('/v1/activity?agent=aide')).body.items.length > 0);
  stop.abort();
  await expect(call).rejects.toThrow('abort');
  await world.toolgate.startService('approval');

  const asCleo = world.as('cleo');
  const proposal = await waitFor(async () => (await asCleo.run('approvals.list', {})).items[0]);
  await asCleo.run(approve, { id: proposal.id });
  expect((await world.ended('aide', { id: proposal.call_id })).status).toBe('succeeded');
});
