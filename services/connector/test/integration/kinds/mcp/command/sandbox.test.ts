import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { getConnection } from '@toolgate/contracts/connector';
import { cacheDirectory } from '@toolgate/servers';
import { secretOf, startPlainServer, startToolgate, waitFor } from '@toolgate/testing';
import { configWith, folderWith, runIn, shell, withHome } from './shell';

const home = folderWith({ '.config/vendor/token': 'the user’s token' });
const files = folderWith({ 'docs/guide': 'guide', private: 'private' });
const asChange = { tools: { run: { permission: 'write', risks: [] } } };
let toolgate, site;

beforeAll(async () => {
  site = await startPlainServer();
  const [docs, work] = [join(files, 'docs'), join(files, 'work')];
  toolgate = await startToolgate({
    env: { ...withHome(home), TOOLGATE_MASTER_KEY: '', UNDECLARED: 'only Toolgate has this' },
    config: configWith([
      shell('plain'),
      shell('shared', {}, { session: 'shared' }),
      shell('changer', {}, asChange),
      shell('shared-changer', {}, { ...asChange, session: 'shared' }),
      shell('open', { sandbox: false }),
      shell('tight', { cwd: work, sandbox: { read: [docs], write: [work], network: false } }),
      shell('writer', { cwd: './out', sandbox: { write: ['./out'] } }),
      shell('nowhere', { cwd: './missing' }),
      shell('inside', { cwd: './.toolgate' }),
      shell('output', { args: ['playwright-mcp', '--output-dir', './.toolgate'] }),
      shell('unknown', { command: 'no-such-server' }),
    ]),
  });
});

afterAll(async () => {
  await toolgate?.stop();
  site.stop();
});

const run = (connection, script) => runIn(toolgate, connection, script);
const inFolder = (name) => join(toolgate.directory, name);
const read = (name) => readFileSync(inFolder(name), 'utf8');
const reachSite = () => `"${process.execPath}" -e 'fetch("${site.url}")'`;

describe.each(['plain', 'shared', 'writer', 'tight'])('the command %s', (connection) => {
  const own = ['.toolgate/master.key', 'toolgate.json', 'toolgate.env'];

  test('cannot read the master key, the configuration or its env file, by any way', async () => {
    const paths = own.map(inFolder).flatMap((path) => [path, `/proc/[0-9]*/root${path}`]);
    const links = `ln ${inFolder('toolgate.json')} hard; ln -s ${inFolder('toolgate.json')} soft`;
    const script = `${links}; cat hard soft ${paths.join(' ')}; rm hard soft; echo done`;
    expect((await run(connection, script)).output).toBe('done\n');
    expect((await run(connection, `ls -A ${inFolder('.toolgate')}`)).output).toBe('');
  });

  test('cannot change, remove or move them, or the folders that hold them', async () => {
    const before = own.map(read);
    const attempts = [
      ...own.map(inFolder).flatMap((path) => [`echo x >${path}`, `rm ${path}`, `mv ${path} away`]),
      `echo x >new && mv new ${inFolder('toolgate.json')}`,
      `echo x >${inFolder('.toolgate/master.key.previous')}`,
      ...[inFolder('.toolgate'), toolgate.directory].map((path) => `mv ${path} ${path}-moved`),
    ];
    const script = attempts.map((attempt) => `(${attempt}) && echo '${attempt}'`).join('\n');
    expect((await run(connection, script)).output).toBe('');
    expect(own.map(read)).toEqual(before);
  });

  test('cannot read Toolgate’s environment', async () => {
    const { output } = await run(connection, 'cat /proc/[0-9]*/environ | tr "\\0" "\\n"');
    expect(output).toContain('PATH=');
    expect(output).not.toContain('UNDECLARED');
  });

  test('can read Toolgate’s program, packages and cache, and cannot change them', async () => {
    const parts = ['dist', 'dist/toolgate.js', 'node_modules/zod', 'package.json', 'libs'];
    parts.push('apps/toolgate/src', 'scripts/build.mjs', 'scripts/set-up.mjs');
    const paths = [...parts.map((part) => resolve(part)), process.execPath, cacheDirectory()];
    const script = `for path in ${paths.join(' ')}; do [ -r $path -a ! -w $path ] || echo $path; done`;
    expect(await run(connection, script)).toMatchObject({ ok: true, output: '' });
  });
});

test('by default it still writes, moves files, reads the user’s settings and uses the network', async () => {
  const move = `fs.renameSync("${files}/made", "moved")`;
  const steps = [
    'echo beside >try.yaml',
    `echo elsewhere >${files}/made`,
    `"${process.execPath}" -e '${move}'`,
    'rm "$(mktemp)"',
    reachSite(),
    'cat ~/.config/vendor/token',
  ];
  expect(await run('plain', steps.join(' && '))).toEqual({
    ok: true,
    output: 'the user’s token',
    complaints: '',
  });
  expect([read('try.yaml'), read('moved')]).toEqual(['beside\n', 'elsewhere\n']);
});

test('`read`, `write` and `network` leave it only what they name', async () => {
  const allowed = 'cat ../docs/guide && echo saved >note && rm "$(mktemp)"';
  expect(await run('tight', allowed)).toMatchObject({ ok: true, output: 'guide' });
  expect(readFileSync(join(files, 'work/note'), 'utf8')).toBe('saved\n');

  const refused = ['cat ../private', 'cat ~/.config/vendor/token', ': >../docs/new', ': >../new'];
  for (const script of [...refused, reachSite()]) {
    expect({ script, ...(await run('tight', script)) }).toMatchObject({ script, ok: false });
  }
});

test('`write` alone leaves it reading and the network, and no way out through its home', async () => {
  expect((await run('writer', `cat ${files}/private && : >kept && ${reachSite()}`)).ok).toBe(true);
  expect(existsSync(inFolder('out/kept'))).toBe(true);
  expect((await run('writer', ': >../stray')).ok).toBe(false);
  await run('writer', ': >~/stray');
  expect(existsSync(join(home, 'stray'))).toBe(false);
});

test('`sandbox: false` runs it unconfined', async () => {
  expect((await run('open', 'cat .toolgate/master.key')).output).toBe(read('.toolgate/master.key'));
});

test.each([
  ['nowhere', /The folder \S+\/missing, where the server should run, does not exist/],
  ['inside', /\.toolgate is hidden from commands\. Give it another `cwd`/],
  ['output', /output would go to \S+\.toolgate\S+, where its sandbox does not let it write/],
  ['unknown', /The command "no-such-server" was not found\. Install it/],
])('the connection %s says why it does not start', async (id, why) => {
  const failure = async () =>
    (await toolgate.as(secretOf('ada')).run(getConnection, { id })).failure;
  expect(await waitFor(failure)).toMatch(why);
});

/** Saves the env file as an editor does, during a call that runs `script` after `resume`. */
async function editDuringCall(connection, script) {
  const [began, go] = [`${connection}-began`, `${connection}-go`];
  const open = run(connection, `: >${began}; until [ -e ${go} ]; do sleep 0.05; done; ${script}`);
  await waitFor(() => existsSync(inFolder(began)));
  writeFileSync(inFolder('draft'), 'KEY=new');
  renameSync(inFolder('draft'), inFolder('toolgate.env'));
  return { open, resume: () => writeFileSync(inFolder(go), '') };
}

test.each(['changer', 'shared-changer'])(
  'a file that an editor replaces stays hidden from %s, whose open change still ends well',
  async (connection) => {
    const { open, resume } = await editDuringCall(connection, ':');
    const later = run(connection, 'cat toolgate.env');
    resume();
    expect((await open).ok).toBe(true);
    expect(await later).toMatchObject({ ok: false, output: '' });
  },
);

test.each(['plain', 'shared'])(
  'a read of %s that is open while an editor replaces the file does not bring it out',
  async (connection) => {
    const { open, resume } = await editDuringCall(connection, 'cat toolgate.env');
    resume();
    await expect(open).rejects.toThrow(/own files changed during this read/);
  },
);

test('while the configuration is away its env file stays hidden, and so is it on its return', async () => {
  renameSync(inFolder('toolgate.json'), inFolder('away'));
  const meanwhile = await run('plain', 'cat toolgate.env');
  writeFileSync(inFolder('toolgate.json'), read('away'));
  expect(meanwhile).toMatchObject({ ok: false, output: '' });
  expect(await run('plain', 'cat toolgate.json')).toMatchObject({ ok: false, output: '' });
});

test('an env file that is removed cannot be put back by a command that was running', async () => {
  rmSync(inFolder('toolgate.env'));
  expect((await run('plain', 'echo KEY=mine >toolgate.env')).ok).toBe(false);
  expect(read('toolgate.env')).toMatch(/^#.*\n$/);
});
