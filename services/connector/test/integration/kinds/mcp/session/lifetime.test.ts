import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import {
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startToolgate,
  statefulServerPath,
  waitFor,
} from '@toolgate/testing';
import { SESSION_NOTICE } from '@toolgate/wording';

const PEOPLE = ['ada', 'ben', 'cleo', 'dan'];
/** The session in which the tools are listed. */
const LISTING = 1;
let toolgate, server;

const as = (id) => toolgate.as(secretOf(id));
const read = (onBehalfOf, args = {}, connection = 'http') =>
  as('aide').call(`${connection}__get_text`, args, { onBehalfOf });
const sessionOf = (call) => call.result.structuredContent.session;
const untilOpen = (count) => waitFor(() => server.countSessions() === count + LISTING);

function startWith(env) {
  beforeAll(async () => {
    server = await startHttpToolServer({ generation: 'legacy', isStateful: true });
    toolgate = await startToolgate({
      env,
      config: {
        workspace: { id: 'acme' },
        people: PEOPLE.map((id) => ({ id, role: 'owner' })),
        agents: [{ id: 'aide', acts_for: PEOPLE }],
        connections: [
          roomyConnection('http', { url: server.url }),
          roomyConnection('command', { command: process.execPath, args: [statefulServerPath] }),
        ],
      },
    });
  });
  afterAll(async () => {
    await toolgate?.stop();
    await server.stop();
  });
}

describe('a session that is idle', () => {
  startWith({ TOOLGATE_SESSION_IDLE_SECONDS: '2' });

  test('is opened on first use and then ended, and an MCP client is told in words', async () => {
    await untilOpen(0);
    expect((await read('ada')).session_notice).toBeUndefined();
    await untilOpen(0);

    const client = new Client({ name: 'test', version: '1.0.0' });
    const headers = { authorization: `Bearer ${secretOf('aide')}`, 'toolgate-on-behalf-of': 'ada' };
    const url = new URL('/mcp', toolgate.url);
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
    const { content } = await client.callTool({ name: 'http__get_text', arguments: {} });
    await client.close();
    expect(content).toContainEqual({ type: 'text', text: SESSION_NOTICE });
  });

  test('is kept while its call runs, or waits for a person', async () => {
    const waiting = await as('aide').call(
      'http__save_text',
      { text: 'later' },
      { onBehalfOf: 'ben' },
    );
    const before = await read('ben');
    expect(await read('cleo', { ms: 4000 })).toMatchObject({ status: 'succeeded' });
    await untilOpen(1);

    await as('ben').run('approvals.approve', { id: waiting.approval.id });
    const ran = await as('aide').run('calls.get', { id: waiting.id, wait: 25 });
    expect(sessionOf(ran)).toBe(sessionOf(before));
    await untilOpen(0);
  });
});

describe('with room for two sessions', () => {
  startWith({ TOOLGATE_MAX_SESSIONS: '2', TOOLGATE_MAX_PROCESSES: '2' });

  test.each(['http', 'command'])(
    'a third caller of %s ends the one used longest ago',
    async (id) => {
      const first = await read('ada', {}, id);
      await read('ben', {}, id);
      await read('ada', {}, id);
      await read('cleo', {}, id);

      expect(sessionOf(await read('ada', {}, id))).toBe(sessionOf(first));
      expect(await read('ben', {}, id)).toMatchObject({ session_notice: SESSION_NOTICE });
      expect(server.countSessions()).toBe(2 + LISTING);
    },
  );

  test('a caller that finds both in use is refused, and neither is ended', async () => {
    const slow = ['ada', 'ben'].map((person) => read(person, { ms: 50_000 }));
    await waitFor(() => server.calls.filter((call) => call.arguments.ms === 50_000).length === 2);
    expect(await read('dan')).toMatchObject({
      status: 'refused',
      error: { code: 'connection_busy' },
    });

    const { items } = await as('ada').run('activity.list', { status: 'running' });
    for (const { id } of items) await as('aide').run('calls.cancel', { id });
    const cancelled = { error: { code: 'cancelled' } };
    expect(await Promise.all(slow)).toMatchObject([cancelled, cancelled]);
  });

  test('the session of a caller whose call waits for a person is the last to go', async () => {
    const kept = await read('ada');
    await as('aide').call('http__save_text', { text: 'later' }, { onBehalfOf: 'ada' });
    for (const person of ['ben', 'cleo', 'dan']) await read(person);
    expect(sessionOf(await read('ada'))).toBe(sessionOf(kept));
  });

  test('a caller is told when the server has forgotten its session', async () => {
    server.forgetSessions();
    expect(await read('ada')).toMatchObject({
      status: 'succeeded',
      session_notice: SESSION_NOTICE,
    });
  });

  test('one caller’s crash ends its own process alone, and it is told', async () => {
    const kept = await read('ada', {}, 'command');
    const crash = await as('aide').call('command__get_crash', {}, { onBehalfOf: 'ben' });
    expect(crash.status).toBe('failed');

    expect(await read('ben', {}, 'command')).toMatchObject({ session_notice: SESSION_NOTICE });
    expect(sessionOf(await read('ada', {}, 'command'))).toBe(sessionOf(kept));
  });
});
