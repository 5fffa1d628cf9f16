import {
  roomyConnection,
  secretOf,
  SignInBrowser,
  startHttpToolServer,
  startOAuthToolServer,
  startToolgate,
  statefulServerPath,
  waitFor,
} from '@toolgate/testing';
import { SESSION_NOTICE } from '@toolgate/wording';

const COMMAND = { command: process.execPath, args: [statefulServerPath] };
let toolgate, http, sse, modern, vendor;

const as = (id) => toolgate.as(secretOf(id));
const stateIn = (call) => call.result?.structuredContent ?? call.error;
const read = async (client, connection, onBehalfOf?) =>
  stateIn(await client.call(`${connection}__get_text`, {}, { onBehalfOf }));
const save = async (client, connection, text, onBehalfOf?) =>
  stateIn(await client.call(`${connection}__save_text`, { text }, { onBehalfOf }));

async function approved(approver, call) {
  await as(approver).run('approvals.approve', { id: call.approval.id });
  return stateIn(await as('novice').run('calls.get', { id: call.id, wait: 25 }));
}

beforeAll(async () => {
  [http, sse, modern] = await Promise.all(
    ['legacy', 'sse', 'modern'].map((generation) =>
      startHttpToolServer({ generation, isStateful: true }),
    ),
  );
  vendor = await startOAuthToolServer({ isStateful: true });
  const people = ['cleo', 'dan'];
  toolgate = await startToolgate({
    processes: { connector: 2 },
    config: {
      workspace: { id: 'acme' },
      people: [
        { id: 'ada', role: 'owner' },
        { id: 'ben', role: 'admin' },
        { id: 'cleo' },
        { id: 'dan' },
        { id: 'eve' },
      ],
      agents: [
        { id: 'aide', level: 4, acts_for: people },
        { id: 'second', level: 4, acts_for: people },
        { id: 'eves', level: 4, acts_for: ['eve'] },
        { id: 'nightly', level: 4 },
        { id: 'novice', acts_for: ['cleo'] },
      ],
      connections: [
        roomyConnection('http', { url: http.url }),
        roomyConnection('sse', { url: sse.url }),
        roomyConnection('modern', { url: modern.url }),
        roomyConnection('command', COMMAND),
        roomyConnection('shared-http', { url: http.url }, { session: 'shared' }),
        roomyConnection('shared-command', COMMAND, { session: 'shared' }),
        roomyConnection(
          'own',
          { url: vendor.url, oauth: { sign_in: 'each_member' } },
          { tools: { get_text: {}, save_text: { approvers: people } } },
        ),
      ],
    },
  });
  await waitFor(async () => {
    const { items } = await as('ada').run('connections.list', {});
    return items.every(({ status }) => status !== 'connecting');
  });
}, 120_000);

afterAll(async () => {
  await toolgate?.stop();
  await Promise.all([http, sse, modern, vendor].map((server) => server?.stop()));
});

describe.each(['http', 'sse', 'command'])('what the server %s remembers', (id) => {
  test('is seen by its caller in every call, whichever replica is asked', async () => {
    const saved = await save(as('aide'), id, 'signed in', 'cleo');
    expect(saved.text).toBe('signed in');
    for (let turn = 0; turn < 12; turn += 1)
      expect(await read(as('aide'), id, 'cleo')).toEqual(saved);
  });

  test('is seen by no other person and no other agent', async () => {
    const others = await Promise.all([
      read(as('aide'), id, 'dan'),
      read(as('second'), id, 'cleo'),
      read(as('nightly'), id),
    ]);
    expect(others.map(({ text }) => text)).toEqual(['', '', '']);
    expect(new Set(others.map(({ session }) => session)).size).toBe(3);
  });

  test('is where an approved call runs', async () => {
    const { session } = await read(as('novice'), id);
    const call = await as('novice').call(`${id}__save_text`, { text: 'approved' });
    expect(await approved('cleo', call)).toEqual({ session, text: 'approved' });
  });
});

test('a key that an admin made gets a person’s session only while that person allows it', async () => {
  const saved = await save(as('aide'), 'http', 'hers', 'cleo');
  const key = await as('ben').run('agents.keys.create', { id: 'aide' });
  const withKey = () => read(toolgate.as(key.secret), 'http', 'cleo');
  const consent = { agent: 'aide', key: key.id };

  const apart = await withKey();
  expect(apart.text).toBe('');
  await as('cleo').run('consents.give', consent);
  expect(await withKey()).toEqual(saved);
  await as('cleo').run('consents.withdraw', consent);
  expect(await withKey()).toEqual(apart);
});

test('an agent that takes a removed agent’s id starts with nothing', async () => {
  const create = async () =>
    toolgate.as((await as('ada').run('agents.create', { id: 'temp', level: 4 })).key.secret);
  expect(await save(await create(), 'http', 'left behind')).toMatchObject({ text: 'left behind' });
  await as('ada').run('agents.remove', { id: 'temp' });

  const call = await (await create()).call('http__get_text');
  expect(stateIn(call).text).toBe('');
  expect(call.session_notice).toBeUndefined();
});

test('after a reset by somebody else, a person’s agent starts with nothing', async () => {
  const servers = ['http', 'command'];
  for (const id of servers) expect((await save(as('eves'), id, 'hers')).text).toBe('hers');
  await as('ada').run('people.invite', { id: 'eve' });
  for (const id of servers) expect((await read(as('eves'), id)).text).toBe('');
});

test('a call that uses its approver’s sign-in runs in neither person’s session', async () => {
  for (const person of ['cleo', 'dan']) {
    const { url } = await as(person).run('connections.sign-in', { id: 'own' });
    await new SignInBrowser(`${person}@vendor`).signIn(url);
  }
  const hers = await waitFor(async () => (await read(as('novice'), 'own')).session);
  const his = (await read(as('aide'), 'own', 'dan')).session;
  const propose = (text) => as('novice').call('own__save_text', { text });

  expect(await approved('cleo', await propose('by her'))).toEqual({
    session: hers,
    text: 'by her',
  });
  const { session, text } = await approved('dan', await propose('by him'));
  expect(text).toBe('by him');
  expect([hers, his]).not.toContain(session);
  expect(await read(as('novice'), 'own')).toEqual({ session: hers, text: 'by her' });
});

test.each(['shared-http', 'shared-command'])('%s has one session for everybody', async (id) => {
  const saved = await save(as('aide'), id, 'for all', 'cleo');
  expect(saved.text).toBe('for all');
  for (let turn = 0; turn < 6; turn += 1) expect(await read(as('nightly'), id)).toEqual(saved);
});

test('only an owner can make a session shared, and what was in it is gone once it is not', async () => {
  const update = (person, session) => as(person).run('connections.update', { id: 'sse', session });
  await expect(update('ben', 'shared')).rejects.toMatchObject({ problem: { code: 'forbidden' } });
  expect(await update('ada', 'shared')).toMatchObject({ session: 'shared' });
  await save(as('nightly'), 'sse', 'for all');
  expect((await read(as('aide'), 'sse', 'dan')).text).toBe('for all');

  await update('ben', 'per_caller');
  expect((await read(as('aide'), 'sse', 'dan')).text).toBe('');
});

test('a caller of a server without sessions loses nothing when the connectors are killed', async () => {
  await read(as('aide'), 'modern', 'cleo');
  await toolgate.kill('connector');
  await toolgate.startService('connector');
  const call = await as('aide').call('modern__get_text', {}, { onBehalfOf: 'cleo' });
  expect(call).toMatchObject({ status: 'succeeded' });
  expect(call.session_notice).toBeUndefined();
});

test.each(['http', 'command'])(
  'after that restart, a caller of %s is told once that its state is gone',
  async (id) => {
    const next = () => as('aide').call(`${id}__get_text`, {}, { onBehalfOf: 'cleo' });
    const first = await next();
    expect(first).toMatchObject({ session_notice: SESSION_NOTICE });
    expect(stateIn(first).text).toBe('');
    expect(await as('aide').run('calls.get', { id: first.id })).toEqual(first);
    expect((await next()).session_notice).toBeUndefined();
  },
);
