import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, temporaryDirectory, waitFor } from '@toolgate/testing';
import {
  descendantsOf,
  launch,
  start,
  stillRunning,
  stopEverything,
  toolgate,
  type Started,
} from './command';

const OWNED = 'workspace: { id: acme }\npeople: [{ id: ada, role: owner }]\n';

function folderWith(config: string) {
  const folder = temporaryDirectory();
  writeFileSync(join(folder, 'toolgate.yaml'), config);
  return folder;
}

async function failedStart(cwd: string, flags: string[], env = {}) {
  const { code, stdout, stderr } = await toolgate(['start', ...flags], { cwd, env });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr;
}

afterAll(stopEverything);

describe('a start that cannot go on', () => {
  test('reports every fault of the file, before it makes anything', async () => {
    const folder = folderWith(`${OWNED}agents:\n  - { id: a, levle: 2, key: "\${NO_SUCH_KEY}" }`);
    expect((await failedStart(folder, [])).split('\n')).toEqual([
      `${folder}/toolgate.yaml needs correcting:`,
      '  line 4: agents[0].levle: Unknown key. The nearest is "level".',
      '  line 4: agents[0].key: The environment variable NO_SUCH_KEY is not set.',
      '',
    ]);
    expect(readdirSync(folder)).toEqual(['toolgate.yaml']);
  });

  test('looks for its file where the user typed `npm start`', async () => {
    const INIT_CWD = temporaryDirectory();
    const env = { INIT_CWD, npm_lifecycle_event: 'start', npm_package_name: 'toolgate' };
    expect(await failedStart(temporaryDirectory(), ['--config', 'a.yaml'], env)).toBe(
      `Cannot read ${INIT_CWD}/a.yaml: there is no such file.\n`,
    );
  });

  test.each([
    ['--port', 'eighty'],
    ['--port', '70000'],
    ['--public-url', 'example.com'],
  ])('names the flag in %s %s', async (flag, value) => {
    expect(await failedStart(folderWith(OWNED), [flag, value])).toContain(flag);
  });

  test('says which server is out of reach', async () => {
    const NATS_URL = `nats://127.0.0.1:${await freePort()}`;
    const env = { NATS_URL, MONGODB_URL: `mongodb://127.0.0.1:${await freePort()}` };
    expect(await failedStart(folderWith(OWNED), ['--port', '0'], env)).toContain('NATS_URL');
  });

  test('does not hand an existing folder or its own data to agents', async () => {
    const folder = temporaryDirectory();
    expect(await failedStart(folder, ['--data-dir', 'sandbox/data'])).toContain('outside it');
    mkdirSync(join(folder, 'sandbox'));
    expect(await failedStart(folder, [])).toContain('would open your folder');
    expect(readdirSync(folder)).toEqual(['sandbox']);
  });
});

test('a start names a connection that is down, and a tool that its server lacks', async () => {
  const connections = `connections:
  - { id: gone, mcp: { command: no-such-program } }
  - id: files
    mcp: { command: mcp-server-filesystem, args: [.] }
    tools: { '*': {}, move_file: {}, wrtie_file: { mode: blocked } }`;
  const running = await start(folderWith(OWNED + connections));
  await running.kill();
  expect(running.stderr().match(/^Connection .*/gm)).toEqual([
    expect.stringMatching(/^Connection gone is not working.*"no-such-program" was not found/),
    'Connection files offers no tool "wrtie_file", so that entry has no effect.',
  ]);
});

describe('two instances', () => {
  const folders = [folderWith(OWNED), folderWith(OWNED)];
  let first: Started;
  let second: Started;

  beforeAll(async () => {
    [first, second] = await Promise.all(folders.map((folder) => start(folder)));
  });

  test('run side by side, each with its own data and the file that it found', async () => {
    const headers = { authorization: `Bearer ${first.secrets.ada}` };
    expect((await fetch(`${first.url}/v1/me`, { headers })).status).toBe(200);
    expect((await fetch(`${second.url}/v1/me`, { headers })).status).toBe(401);
    expect(readFileSync(join(folders[0], 'toolgate.yaml'), 'utf8')).toBe(OWNED);
  });

  test('cannot share a port, which is found before any server starts', async () => {
    const folder = folderWith(OWNED);
    const { port } = new URL(first.url);
    expect(await failedStart(folder, ['--port', port])).toMatch(/^Port \d+ .* already in use.*\n$/);
    expect(existsSync(join(folder, '.toolgate/mongodb'))).toBe(false);
  });

  test('cannot share a data directory', async () => {
    expect(await failedStart(folders[0], ['--port', '0'])).toMatch(/^.* is in use by another.*\n$/);
  });

  test.each([
    ['mongod', () => first],
    ['nats-server', () => second],
  ])('one whose %s dies ends, says why and leaves no child', async (name, instanceOf) => {
    const instance = instanceOf();
    const children = descendantsOf(instance.pid);
    const server = children.find(({ args }) => args.split(' ')[0].endsWith(`/${name}`));
    process.kill(server.pid, 'SIGKILL');
    expect(await instance.ended).toBe(1);
    expect(instance.stderr()).toContain(`${name} ended unexpectedly`);
    await waitFor(() => stillRunning(children).length === 0);
  });
});

describe('Ctrl-C during the start', () => {
  const mute = { command: process.execPath, args: ['-e', 'setInterval(() => {}, 1000) // mute'] };
  const folder = folderWith(`${OWNED}connections: [{ id: a, mcp: ${JSON.stringify(mute)} }]`);

  async function launchUntilChild(name: string) {
    const program = launch(['start', '--port', '0'], { cwd: folder });
    await program.until(() => descendantsOf(program.pid).some(({ args }) => args.includes(name)));
    return { program, children: descendantsOf(program.pid) };
  }

  test.each(['--replSet', '// mute'])('leaves no child, once "%s" runs', async (name) => {
    const { program, children } = await launchUntilChild(name);
    await program.kill('SIGINT');
    expect(await program.ended).toBe(0);
    expect(program.stdout()).not.toContain('ready');
    await waitFor(() => stillRunning(children).length === 0);
  });

  test('pressed again ends it at once, even while a server is stuck', async () => {
    const { program, children } = await launchUntilChild('// mute');
    const mongod = children.find(({ args }) => args.split(' ')[0].endsWith('/mongod'));
    process.kill(mongod.pid, 'SIGSTOP');
    const pressing = setInterval(() => void program.kill('SIGINT'), 100);
    const code = await program.ended;
    clearInterval(pressing);
    process.kill(mongod.pid, 'SIGCONT');
    expect(code).toBe(130);
    await waitFor(() => stillRunning(children).length === 0);
  });
});

test('the demo plays to its end on servers of its own, and leaves nothing', async () => {
  const folder = temporaryDirectory();
  const env = { TMPDIR: folder, NATS_URL: `nats://127.0.0.1:${await freePort()}` };
  const { code, stdout, stderr } = await toolgate(['demo'], { cwd: folder, env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toContain('note.txt holds: Written once');
  expect(stdout).toContain('hash chain holds');
  expect(readdirSync(folder)).toEqual([]);
});
