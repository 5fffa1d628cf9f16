import { listAudit } from '@toolgate/contracts/audit';
import { getConnection, listConnections, resumeConnection } from '@toolgate/contracts/connector';
import {
  freePort,
  openBackstage,
  roomyConnection,
  scriptedCommand,
  secretOf,
  startHttpToolServer,
  startScriptedToolgate,
  waitFor,
} from '@toolgate/testing';

const API_KEY = 'sk-only-for-the-server';
const BEARER = 'only-for-the-late-server';
const stored = [];
let world, backstage, stopFollowing, latePort, lateServer;

beforeAll(async () => {
  latePort = await freePort();
  const late = {
    url: `http://127.0.0.1:${latePort}/mcp`,
    headers: { Authorization: `Bearer ${BEARER}` },
  };
  world = await startScriptedToolgate({
    env: { LOG_LEVEL: 'debug', UNDECLARED: 'not for servers' },
    connections: [
      roomyConnection('local', scriptedCommand({ API_KEY, REGION: 'eu-central-1' })),
      roomyConnection('hasty', scriptedCommand(), { timeout_seconds: 2 }),
      roomyConnection('late', late),
      roomyConnection('missing', { command: './no-such-program' }),
    ],
  });
  backstage = await openBackstage(world.toolgate.env);
  stopFollowing = await backstage.bus.calls.followAll(0, ({ readItems }) =>
    stored.push(...readItems()),
  );
  for (const id of ['local', 'hasty']) await waitFor(async () => (await statusOf(id)) === 'ready');
});

afterAll(async () => {
  stopFollowing();
  await backstage.close();
  await world.stop();
  await lateServer?.stop();
});

const call = (tool, args) => world.as('proven').call(tool, args);
const outcome = async (tool, args) => {
  const { status, error } = await call(tool, args);
  return error?.code ?? status;
};
const statusOf = async (id) => (await world.as('ada').run(getConnection, { id })).status;

test('a server that is down at the start fails only its own calls, and is connected once up', async () => {
  expect([await statusOf('late'), await statusOf('missing')]).toEqual(['failed', 'failed']);
  expect(await outcome('late__get_echo')).toBe('connection_down');
  expect(await outcome('notes__get_echo')).toBe('succeeded');

  const requiredHeader = { name: 'Authorization', value: `Bearer ${BEARER}` };
  lateServer = await startHttpToolServer({ generation: 'legacy', port: latePort, requiredHeader });
  await waitFor(async () => (await outcome('late__get_echo')) === 'succeeded');
});

test('a hung call times out by itself: a read fails, and a change is unknown', async () => {
  const hung = [outcome('hasty__get_hang'), outcome('hasty__save_hang')];
  expect(await outcome('notes__get_echo')).toBe('succeeded');
  expect(await Promise.all(hung)).toEqual(['upstream_timeout', 'outcome_unknown']);
  expect(await statusOf('hasty')).toBe('ready');
});

test('a slow call holds up no other call to its server', async () => {
  let hasEnded = false;
  const hung = call('notes__get_hang', { text: 'hung' }).finally(() => (hasEnded = true));
  await waitFor(() => world.timesSent('hung'));
  expect(await outcome('notes__get_echo')).toBe('succeeded');
  expect(hasEnded).toBe(false);

  await call('notes__get_crash');
  expect((await hung).status).toBe('failed');
});

test.each(['local', 'notes'])(
  'after a crash of %s mid-change, the next call gets through',
  async (id) => {
    await waitFor(async () => (await outcome(`${id}__get_echo`)) === 'succeeded');
    const body = { tool: `${id}__save_crash`, arguments: { text: id } };
    expect(
      await world.toolgate.fetch('/v1/calls', { token: secretOf('proven'), body }),
    ).toMatchObject({
      status: 502,
      body: { status: 'outcome_unknown' },
    });
    expect(await outcome(`${id}__get_echo`)).toBe('succeeded');
  },
);

test('junk on a server’s output fails nothing', async () => {
  expect([await outcome('local__get_junk'), await outcome('local__get_echo')]).toEqual([
    'succeeded',
    'succeeded',
  ]);
});

describe('a pause', () => {
  test('does not come of tool errors or bad arguments', async () => {
    for (let count = 0; count < 4; count += 1) {
      expect(await outcome('notes__get_error')).toBe('tool_error');
      expect(await outcome('notes__get_slow', { ms: 'soon' })).toBe('invalid_arguments');
    }
    expect(await statusOf('notes')).toBe('ready');
  });

  test('comes of three faults in a row, is told to owners, and ends on resuming', async () => {
    for (const tool of ['crash', 'crash', 'echo', 'crash', 'crash']) {
      await call(`notes__get_${tool}`);
    }
    expect(await statusOf('notes')).toBe('ready');

    await call('notes__get_crash');
    expect(await statusOf('notes')).toBe('paused');
    const { error } = await call('notes__get_echo');
    expect(error.code).toBe('connection_paused');
    expect(error.retry_after_seconds).toBeGreaterThan(500);
    expect(await outcome('local__get_echo')).toBe('succeeded');
    await waitFor(() =>
      stored.some(({ event }) => event.notice?.title.includes('notes is paused')),
    );

    await world.as('ben').run(resumeConnection, { id: 'notes' });
    expect(await outcome('notes__get_echo')).toBe('succeeded');
  });
});

test('a stdio server gets only its declared environment, and its key is taken out of results', async () => {
  const env = (await call('local__get_env')).result.structuredContent;
  expect(env).toMatchObject({
    API_KEY: '[hidden]',
    REGION: 'eu-central-1',
    PATH: expect.any(String),
  });
  expect(
    Object.keys(env).filter((name) => /^(TOOLGATE|NATS|MONGODB|UNDECLARED|LOG_)/.test(name)),
  ).toEqual([]);
});

test('no credential is in the database, the stream, the logs or a reply', async () => {
  await call('local__get_env');
  const owner = world.as('ada');
  const places = [
    await owner.run(listAudit, { limit: 1000 }),
    await owner.run(listConnections, {}),
    stored,
  ];
  for (const collection of await backstage.database.collections()) {
    const documents = await collection.find().toArray();
    places.push(
      documents,
      documents.map(({ data }) => data?.toString()),
    );
  }
  const everything = JSON.stringify(places) + world.toolgate.logs();

  expect(everything).toContain('sealed_address/acme/local');
  const secrets = [
    API_KEY,
    BEARER,
    secretOf('proven'),
    secretOf('ada'),
    world.toolgate.env.TOOLGATE_MASTER_KEY,
  ];
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
});
