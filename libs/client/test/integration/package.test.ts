import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import {
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
  type ScriptedToolgate,
} from '@toolgate/testing';

const run = promisify(execFile);
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

const project = temporaryDirectory();
const installed = join(project, 'node_modules/@toolgate/client');
const children = [];
let world: ScriptedToolgate;

/** As npm would, but with the checkout's copies of the dependencies that the package declares. */
async function install() {
  const packing = ['pack', '--offline', '--json', '--pack-destination', project];
  const [{ filename }] = JSON.parse((await run('npm', packing, { cwd: 'libs/client' })).stdout);
  mkdirSync(installed, { recursive: true });
  await run('tar', ['-xzf', join(project, filename), '--strip-components=1', '-C', installed]);
  for (const name of Object.keys(readJson(join(installed, 'package.json')).dependencies)) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link);
  }
}

function startExample(name: string, id: string, args: string[] = []) {
  const env = { TOOLGATE_URL: world.toolgate.url, TOOLGATE_TOKEN: secretOf(id) };
  const child = spawn(process.execPath, [join(installed, 'examples', name), ...args], { env });
  children.push(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const shows = (text: string) =>
    waitFor(() => (expect(output).toContain(text), true), { timeoutMs: 45_000 });
  return { stdin: child.stdin, shows, exited: once(child, 'close').then(([code]) => code) };
}

beforeAll(
  () => Promise.all([install(), startScriptedToolgate().then((it) => (world = it))]),
  180_000,
);
afterAll(async () => {
  for (const child of children) child.kill();
  await world.stop();
});

test('the example runtime’s write waits, the example UI approves it, and it runs once', async () => {
  const text = 'by example \u202e';
  const listener = startExample('agent-runtime.mjs', 'aide');
  const agent = startExample('agent-runtime.mjs', 'aide', [
    'notes__save_note',
    JSON.stringify({ text }),
  ]);
  const ui = startExample('approval-ui.mjs', 'cleo');
  await Promise.all([ui.shows('"by example \\u{202e}"'), listener.shows('Listening.')]);
  ui.stdin.write('approve 1\n');
  await Promise.all([agent, listener].map(({ shows }) => shows('"status":"succeeded"')));
  await ui.shows('[1] succeeded');
  ui.stdin.end();
  expect([await agent.exited, await ui.exited, world.timesSent(text)]).toEqual([0, 0, 1]);
});

test('its types hold outside the checkout', async () => {
  const source = `
    import { ToolgateClient } from '@toolgate/client';
    import { overNats } from '@toolgate/client/nats';
    const client = new ToolgateClient({ url: '', transport: overNats() });
    const { items } = await client.run('approvals.list', { status: 'pending' });
    export const summary: string | undefined = items[0]?.summary;
    // @ts-expect-error: there is no such status
    await client.run('approvals.list', { status: 'open' });
    // @ts-expect-error: there is no such field
    (await client.call('a')).outcome;`;
  writeFileSync(join(project, 'use.mts'), source);
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'use.mts'];
  const tsc = resolve('node_modules/typescript/bin/tsc');
  const { stdout } = await run(process.execPath, [tsc, ...flags], { cwd: project }).catch((e) => e);
  expect(stdout).toBe('');
}, 120_000);

test('it has the checkout’s version, and depends on the versions that are tested here', () => {
  const { version, dependencies } = readJson(join(installed, 'package.json'));
  expect(readJson('package.json')).toMatchObject({ version, dependencies });
});
