import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import {
  freePort,
  listenOnLoopback,
  runProgram,
  secretOf,
  startToolgate,
  temporaryDirectory,
  type TestToolgate,
} from '@toolgate/testing';
import { launch, stopEverything, toolgate } from './command';

let server: TestToolgate;

const envOf = () => ({ TOOLGATE_URL: server.url, TOOLGATE_KEY: secretOf('scout') });
const run = (args: string[], input?: string) => toolgate(args, { env: envOf(), input });
const asOwner = (...args: string[]) => run([...args, '--token', secretOf('ada')]);
const jsonOf = ({ stdout }: { stdout: string }) => JSON.parse(stdout);
const writing = (path: string, content = 'text') => [
  'call',
  'files__write_file',
  JSON.stringify({ path, content }),
];

beforeAll(async () => {
  server = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }],
      agents: [{ id: 'scout', acts_for: ['ada'] }],
      connections: [
        {
          id: 'files',
          mcp: { command: 'mcp-server-filesystem', args: ['.'] },
          tools: { write_file: {}, move_file: { mode: 'blocked' } },
        },
      ],
    },
  });
});
afterAll(() => Promise.all([stopEverything(), server?.stop()]));

test('flags set plain, nested and list fields, and null resets one', async () => {
  const flags = ['--name', '007', '--level', '3', '--scoped', '--tools', 'a__b, a__c'];
  const limits = ['--limits', '{"per_day":9}', '--limits.per-minute', '5'];
  const { agent } = jsonOf(
    await asOwner('agents', 'create', '--id', 'b', ...flags, ...limits, '--json'),
  );
  expect(agent).toMatchObject({
    name: '007',
    level: 3,
    scoped: true,
    tools: ['a__b', 'a__c'],
    limits: { per_day: 9, per_minute: 5 },
  });

  const resets = [
    '--level',
    'null',
    '--limits.per-day',
    'null',
    '--tools',
    '',
    '--scoped',
    'false',
  ];
  expect(jsonOf(await asOwner('agents', 'update', 'b', ...resets, '--json'))).toEqual({
    ...agent,
    level: 1,
    scoped: false,
    tools: [],
    limits: { per_minute: 5 },
  });
});

test('a command takes a version, creates only, or is done once for its key', async () => {
  const install = (name: string, ...flags: string[]) =>
    asOwner('teams', 'install', 'crew', '--name', name, ...flags, '--json').then(jsonOf);
  const create = ['--create-only', '--idempotency-key', 'once', '--etag'];
  const first = await install('First', ...create);
  expect(await install('First', ...create)).toEqual(first);
  expect((await install('Second', '--create-only')).error.code).toBe('changed_meanwhile');
  expect((await install('Second', '--if-match', first.etag)).name).toBe('Second');
  expect((await install('Third', '--if-match', first.etag)).error.code).toBe('changed_meanwhile');
});

test('--version prints the package’s version, and leaves a command its own --version', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await run(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  const enabling = await asOwner('workflows', 'enable', 'absent', '--version', 'abc', '--json');
  expect(jsonOf(enabling)).toMatchObject({ error: { code: 'not_found' } });
});

test('values can come from a file or from standard input', async () => {
  const file = join(temporaryDirectory(), 'name');
  writeFileSync(file, '\uFEFFAda L.\r\n');
  const args = ['people', 'update', 'ada', '--name', `@${file}`, '--token', '-', '--json'];
  expect(jsonOf(await run(args, `${secretOf('ada')}\n`)).name).toBe('Ada L.');
});

test('faulty flags are all named, before any credential is needed', async () => {
  const { code, stderr } = await run(['agents', 'create', '--limits.per-day', 'many']);
  expect(code).toBe(1);
  expect(stderr).toContain('--id: Required');
  expect(stderr).toContain('--limits.per-day: Expected a number');
});

test('a channel’s address given as --url is caught before the token is sent there', async () => {
  const { stderr } = await asOwner(
    'notifications',
    'set',
    'a',
    '--kind',
    'slack',
    '--url',
    server.url,
  );
  expect(stderr).toContain('--set-url: Required');
});

test('a person’s token is never taken from the environment', async () => {
  const token = secretOf('ada');
  const env = { TOOLGATE_URL: server.url, TOOLGATE_KEY: token, TOOLGATE_TOKEN: token };
  expect(await toolgate(['approvals', 'list'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Give --token'),
  });
});

test('a refusal exits with 1, and says why and what next', async () => {
  const { code, stdout } = await run([
    'call',
    'files__move_file',
    '{"source":"a","destination":"b"}',
  ]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/\(blocked\)\nNext step: /);

  const missing = await asOwner('agents', 'get', 'ghost', '--json');
  expect([missing.code, jsonOf(missing).error.code]).toEqual([1, 'not_found']);
});

test('a waiting call exits with 2, and its hidden characters are shown to the approver', async () => {
  const waiting = await run([...writing('a.txt', '\u001b[2J\u202e'), '--json']);
  expect(waiting.code).toBe(2);
  const { stdout } = await asOwner('decline', jsonOf(waiting).approval.id, '--reason', 'No');
  expect(stdout).toContain('"content": "\\u001b[2J\\u202e"');
  expect(['\u001b', '\u202e'].filter((character) => stdout.includes(character))).toEqual([]);
  expect(existsSync(join(server.directory, 'a.txt'))).toBe(false);
});

test('--wait stays through an approval with edited arguments', async () => {
  const call = launch([...writing('b.txt'), '--wait'], { env: envOf() });
  const approvalId = () => /approval (\S+)\.\n/.exec(call.stderr())?.[1];
  await call.until(() => approvalId() !== undefined);
  await asOwner('approve', approvalId(), '--arguments', '{"path":"b.txt","content":"edited"}');
  expect(await call.ended).toBe(0);
  expect(readFileSync(join(server.directory, 'b.txt'), 'utf8')).toBe('edited');
});

test('a fixed path is not taken for an id', async () => {
  expect(jsonOf(await asOwner('activity', 'summary', '--json'))).toHaveProperty('by_status');
});

test('apply takes a file and the operator’s key, and changes nothing the second time', async () => {
  const file = join(temporaryDirectory(), 'other.yaml');
  writeFileSync(file, 'workspace: { id: other }\npeople: [{ id: bo, role: owner }]');
  const apply = () => run(['apply', file, '--operator-key', server.operatorKey, '--json']);
  expect(jsonOf(await apply()).issued).toMatchObject([{ holder: { id: 'bo' } }]);
  expect(jsonOf(await apply())).toEqual({ changes: 0, issued: [] });
});

test('an address where nothing listens gets one clear message', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  expect(await run(['tools', 'list', '--url', url])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Toolgate cannot be reached at ${url}`),
  });
});

test('a command gets past a proxy that wants a user agent', async () => {
  const proxy = createServer(({ headers }, response) => {
    response.writeHead(headers['user-agent'] ? 200 : 403).end('{"items":[],"next_cursor":null}');
  });
  const listed = await run(['tools', 'list', '--url', await listenOnLoopback(proxy)]);
  proxy.close();
  expect(listed).toMatchObject({ code: 0, stdout: 'None.\n' });
});

test('the reference check fails on a stale page, and passes once it is written again', async () => {
  const cwd = temporaryDirectory();
  const reference = (...args: string[]) => runProgram('reference', args, { cwd }).ended;
  expect(await reference()).toBe(0);
  expect(await reference('--check')).toBe(0);
  writeFileSync(join(cwd, 'docs/reference/errors.md'), 'old');
  expect(await reference('--check')).toBe(1);
});
