// One story, in order, on the starter workspace and the embedded servers.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { temporaryDirectory, waitFor } from '@toolgate/testing';
import {
  descendantsOf,
  filesUnder,
  start,
  stillRunning,
  stopEverything,
  toolgate,
  type Started,
} from './command';

const folder = temporaryDirectory();
const note = join(folder, 'sandbox/note.txt');
const everySecret: string[] = [];
let running: Started;
let secrets: Record<string, string>;
let write;

async function callAsPasted(name: string, args: Record<string, unknown>) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  const requestInit = { headers: { Authorization: `Bearer ${secrets.newcomer}` } };
  const url = new URL(`${running.url}/mcp`);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  try {
    const { content, _meta } = await client.callTool({ name, arguments: args });
    return { content, call: _meta['toolgate/call'] };
  } finally {
    await client.close();
  }
}

const asOwner = (...args: string[]) =>
  toolgate([...args, '--url', running.url, '--token', secrets.owner]);

afterAll(stopEverything);

test('the first start writes a starter workspace, and shows its secrets and a snippet', async () => {
  // npm puts the packages' programs on PATH. Plain `node` does not.
  const PATH = process.env.PATH.split(':').filter((entry) => !entry.includes('node_modules'));
  running = await start(folder, [], { PATH: PATH.join(':') });
  secrets = running.secrets;
  everySecret.push(...Object.values(secrets));

  expect(Object.keys(secrets).sort()).toEqual(['newcomer', 'owner', 'veteran']);
  expect(running.stdout()).toContain(`link owner ${running.url}/set-password#`);
  expect(JSON.parse(/^\{$.*^\}$/ms.exec(running.stdout())[0]).mcpServers.toolgate).toEqual({
    type: 'http',
    url: `${running.url}/mcp`,
    headers: { Authorization: `Bearer ${secrets.newcomer}` },
  });
  expect((await fetch(`${running.url}/readyz`)).status).toBe(200);
  expect(statSync(join(folder, '.toolgate/master.key')).mode & 0o777).toBe(0o600);
});

test('a new agent’s read runs, and its write waits', async () => {
  const read = await callAsPasted('files__read_text_file', { path: 'welcome.txt' });
  expect(read.content[0].text).toContain('Hello from the sandbox');

  ({ call: write } = await callAsPasted('files__write_file', { path: 'note.txt', content: 'hi' }));
  expect(write.status).toBe('awaiting_approval');
  expect(existsSync(note)).toBe(false);
});

test('Ctrl-C, even when npm repeats it, ends cleanly and leaves no child', async () => {
  const children = descendantsOf(running.pid);
  expect(children.map(({ args }) => args).join()).toMatch(
    /(?=.*mongod)(?=.*nats-server)(?=.*mcp-server-filesystem)/,
  );
  process.kill(running.pid, 'SIGINT');
  await running.kill('SIGINT');
  expect(await running.ended).toBe(0);
  await waitFor(() => stillRunning(children).length === 0);
});

test('after a restart the owner approves from the command line, and the file is written', async () => {
  running = await start(folder);
  expect(running.secrets).toEqual({});
  expect(running.stdout()).not.toContain('set-password');

  const queue = await asOwner('approvals', 'list', '--status', 'pending');
  expect(queue.stdout).toContain(`${write.approval.id} (pending)`);
  expect(queue.stdout).toContain('"content": "hi"');
  expect((await asOwner('approve', write.approval.id)).code).toBe(0);

  const { call } = await callAsPasted('core_call_wait', { call_id: write.id, seconds: 25 });
  expect(call.status).toBe('succeeded');
  expect(readFileSync(note, 'utf8')).toBe('hi');
});

test('after kill -9 the next start recovers, and the write is not repeated', async () => {
  writeFileSync(note, 'changed since');
  const children = descendantsOf(running.pid);
  await running.kill('SIGKILL');
  running = await start(folder, ['--reissue-token']);
  await waitFor(() => stillRunning(children).length === 0);

  expect((await asOwner('people', 'me')).stderr).toContain('unauthenticated');
  expect(running.stdout()).toContain(`link owner ${running.url}/set-password#`);
  secrets.owner = running.secrets.owner;
  everySecret.push(secrets.owner);
  const again = await asOwner('approve', write.approval.id);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('already_answered') });

  const args = JSON.stringify({ path: 'plan.txt', content: 'at once' });
  const env = { TOOLGATE_URL: running.url, TOOLGATE_KEY: secrets.veteran };
  expect((await toolgate(['call', 'files__write_file', args], { env })).code).toBe(0);
  expect(readFileSync(join(folder, 'sandbox/plan.txt'), 'utf8')).toBe('at once');
  expect(readFileSync(note, 'utf8')).toBe('changed since');
});

test('activity shows the read and the write', async () => {
  const { stdout } = await asOwner('activity', 'list', '--agent', 'newcomer', '--json');
  const files = JSON.parse(stdout).items.filter(({ connection }) => connection === 'files');
  expect(files).toMatchObject([
    { tool: 'files__write_file', decision: 'wait', status: 'succeeded', answered_by: 'owner' },
    { tool: 'files__read_text_file', decision: 'run', status: 'succeeded', person: 'owner' },
  ]);
});

test('no key or token is in any file', async () => {
  await running.kill();
  const files = filesUnder(folder);
  expect(files).toContain(join(folder, '.toolgate/mongodb/server.log'));
  const leaking = files.filter((file) => {
    const bytes = readFileSync(file);
    return everySecret.some((secret) => bytes.includes(secret));
  });
  expect(leaking).toEqual([]);
});
