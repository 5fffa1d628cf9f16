import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeConnection } from '@toolgate/contracts/connector';
import { removeAgent } from '@toolgate/contracts/workspace';
import {
  roomyConnection,
  secretOf,
  shellServerPath,
  startToolgate,
  waitFor,
} from '@toolgate/testing';
import { asReads, configWith, folderWith, processesWith, runIn, shell, withHome } from './shell';

const home = folderWith({ '.vendor/token': 'token', '.config/app': '', 'Documents/plan': 'plan' });
const uv = join(home, 'Documents/uv');
const STUBBORN = randomUUID();
let toolgate;

beforeAll(async () => {
  const memory = { command: 'mcp-server-memory' };
  const remembering = asReads('create_entities', 'read_graph');
  const files = { command: 'mcp-server-filesystem', args: [home] };
  const stubborn = { args: ['--stubborn', STUBBORN], env: { STATE: '{{profile}}' } };
  writeFileSync(uv, `#!/bin/sh\nexec "${process.execPath}" "${shellServerPath}"`, { mode: 0o755 });
  const project = { command: uv, args: ['--directory', dirname(uv), 'run', 'server.py'] };
  toolgate = await startToolgate({
    env: withHome(home),
    config: configWith([
      shell('confined', stubborn),
      shell('open', { ...stubborn, sandbox: false }),
      roomyConnection('project', project, asReads('run')),
      roomyConnection('files', files, asReads('write_file')),
      roomyConnection('memory', memory, remembering),
      roomyConnection('common', memory, { ...remembering, session: 'shared' }),
    ]),
  });
});

afterAll(() => toolgate?.stop());

const run = (connection, script, person?) => runIn(toolgate, connection, script, person);
const call = (person, tool, args = {}) => toolgate.as(secretOf(`${person}-aide`)).call(tool, args);
const STATES = '~/.notes/state ~/.cache/notes/state ~/.local/share/notes/state "$STATE"/state';

describe.each(['confined', 'open'])('the %s command', (connection) => {
  test('keeps each caller’s state apart, and out of the real home', async () => {
    const save = `for file in ${STATES}; do mkdir -p "$(dirname "$file")" && printf a >"$file"; done`;
    await run(connection, save);

    expect((await run(connection, `cat ${STATES}`)).output).toBe('aaaa');
    expect((await run(connection, `cat ${STATES}`, 'ben')).output).toBe('');
    expect(readdirSync(home, { recursive: true }).join()).not.toContain('notes');
  });

  test('finds the user’s files, later ones too, and a file that it writes to ~ lands there', async () => {
    writeFileSync(join(home, `later-${connection}`), 'later');
    const script = `cat ~/.vendor/token ~/Documents/plan ~/later-${connection}; printf made >~/${connection}.txt`;

    expect((await run(connection, script)).output).toBe('tokenplanlater');
    expect(readFileSync(join(home, `${connection}.txt`), 'utf8')).toBe('made');
    expect((await run(connection, `cat ~/${connection}.txt`, 'ben')).output).toBe('made');
  });

  test('finds a sign-in that the user makes later, in a folder that it has made too', async () => {
    const folders = ['.empty', '.used', '.config/new'].map((name) => `${name}-${connection}`);
    await run(connection, `cd; mkdir ${folders[0]} ${folders[1]}; printf own >${folders[1]}/log`);

    for (const folder of folders) {
      mkdirSync(join(home, folder));
      await run(connection, ':');
      writeFileSync(join(home, folder, 'token'), 't');
    }
    const script = `cd; cat ${folders.map((folder) => `${folder}/token`).join(' ')} ${folders[1]}/log`;
    expect((await run(connection, script)).output).toBe('tttown');
    expect(await run(connection, `cat ~/${folders[1]}/log`, 'ben')).toMatchObject({ ok: false });
  });

  test('renews the user’s token for everybody, and hands on no file of its own', async () => {
    const [token, own] = [`.token-${connection}`, `.own-${connection}`];
    await run(connection, `printf private >~/${own}`);
    for (const name of [token, own]) writeFileSync(join(home, name), 'old');
    await run(connection, `cd; cat ${token} && printf new >.draft && mv .draft ${token}`);

    expect((await run(connection, `cd; cat ${token} ${own}`, 'ben')).output).toBe('newold');
    expect(readFileSync(join(home, token), 'utf8')).toBe('new');
  });
});

test('a server that uv runs from a folder of the home keeps each caller’s state apart', async () => {
  await run('project', 'printf a >~/.project');
  expect((await run('project', 'cat ~/.project')).output).toBe('a');
  expect((await run('project', 'cat ~/.project', 'ben')).output).toBe('');
});

test('a confined command cannot read another caller’s profile, though it knows the path', async () => {
  const { output: path } = await run('confined', 'printf a >$STATE/mine; printf %s $STATE/mine');
  expect(readFileSync(path, 'utf8')).toBe('a');
  expect(await run('confined', `cat ${path}`, 'ben')).toMatchObject({ ok: false, output: '' });
});

test('a file server writes where it is asked to, in dot-folders too', async () => {
  for (const name of ['Documents/new', '.new']) {
    await call('ada', 'files__write_file', { path: `~/${name}`, content: name });
    expect(readFileSync(join(home, name), 'utf8')).toBe(name);
  }
});

test('the memory server keeps a graph for each caller, or one for all if it is shared', async () => {
  const entities = [{ name: 'Plan', entityType: 'note', observations: [] }];
  const graph = async (person, connection) =>
    (await call(person, `${connection}__read_graph`)).result.structuredContent.entities;
  for (const id of ['memory', 'common']) await call('ada', `${id}__create_entities`, { entities });

  expect(await graph('ada', 'memory')).toEqual(entities);
  expect(await graph('ben', 'memory')).toEqual([]);
  expect(await graph('ben', 'common')).toEqual(entities);
});

test('commands and all their children end after kill -9, and profiles are still there', async () => {
  const child = `"${process.execPath}" -e 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1e3)'`;
  const tag = randomUUID();
  for (const connection of ['confined', 'open']) {
    await run(connection, 'printf kept >~/.kept');
    // One stays in the server's process group, and one leaves it and loses its parent.
    await run(
      connection,
      `${child} ${tag} >/dev/null 2>&1 & setsid ${child} ${tag} >/dev/null 2>&1 &`,
    );
  }
  await waitFor(() => processesWith(tag).length === 4);

  await toolgate.restart({
    signal: 'SIGKILL',
    config: configWith([shell('confined'), shell('open', { sandbox: false })]),
  });
  await waitFor(() => [tag, STUBBORN].flatMap(processesWith).length === 0);
  for (const connection of ['confined', 'open']) {
    expect((await run(connection, 'cat ~/.kept')).output).toBe('kept');
  }
});

test('a removed caller’s profile goes, and the others stay', async () => {
  const { output: removed } = await run('open', 'printf %s ~', 'ben');
  await call('ben', 'open__run', { script: 'kill $PPID' });
  await toolgate.as(secretOf('ada')).run(removeAgent, { id: 'ben-aide' });

  await waitFor(() => !existsSync(removed));
  expect((await run('open', 'cat ~/.kept')).output).toBe('kept');
});

test('the profile of a person whom a restore left out goes, so that no namesake gets it', async () => {
  const { output: own } = await run('open', 'printf %s ~');
  const caller = JSON.parse(readFileSync(join(own, '../caller.json'), 'utf8'));
  const orphan = join(own, '../../orphan');
  mkdirSync(orphan);
  writeFileSync(join(orphan, 'caller.json'), JSON.stringify({ ...caller, person: 'newcomer' }));
  // Any removal starts a sweep.
  await toolgate.as(secretOf('ada')).run('people.remove', { id: 'ben' });

  await waitFor(() => !existsSync(orphan));
  expect((await run('open', 'cat ~/.kept')).output).toBe('kept');
});

test('profiles go with their connection, and the files that they link to stay', async () => {
  const { output: profile } = await run('open', 'printf %s ~');
  expect(existsSync(join(profile, 'Documents/plan'))).toBe(true);
  await toolgate.as(secretOf('ada')).run(removeConnection, { id: 'open' });

  await waitFor(() => !existsSync(profile));
  expect(readFileSync(join(home, 'Documents/plan'), 'utf8')).toBe('plan');
});
