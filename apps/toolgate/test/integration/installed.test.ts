import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ServiceName } from '@toolgate/contracts/primitives';
import { temporaryDirectory, waitFor } from '@toolgate/testing';
import { filesUnder, toolgate } from './command';
import { CHECKOUT } from './deployed';

const SOURCES = ['apps', 'scripts', 'libs', 'services', 'package.json', 'package-lock.json'];
const run = promisify(execFile);
const root = temporaryDirectory();
const [source, home, installed] = ['source', 'home', 'package'].map((name) => join(root, name));
let isBuildKept: boolean;

// Packing builds anew, so it is done in a copy. The packages are borrowed, and lie beside it.
beforeAll(async () => {
  for (const path of [...SOURCES, 'tsconfig.base.json']) {
    cpSync(join(CHECKOUT, path), join(source, path), { recursive: true });
  }
  symlinkSync(join(CHECKOUT, 'node_modules'), join(root, 'node_modules'));
  await run('npm', ['pack', '--ignore-scripts=false', '--pack-destination', root], { cwd: source });
  await run('sh', ['-c', 'tar -xzf toolgate-*.tgz'], { cwd: root });
  writeFileSync(join(source, 'dist/in-use'), '');
  const npx = ['--offline', '--ignore-scripts=false', '--cache', join(root, 'npm')];
  await run('npx', [...npx, 'toolgate', '--help'], { cwd: source });
  isBuildKept = existsSync(join(source, 'dist/in-use'));
  rmSync(source, { recursive: true });
  mkdirSync(home);
}, 120_000);

test('npx in a clone leaves the build, from which Toolgate may be running, as it is', () => {
  expect(isBuildKept).toBe(true);
});

test('the package holds the product alone, and imports only its dependencies', () => {
  const files = filesUnder(join(installed, 'dist'));
  const programs = files.flatMap((file) => /dist\/([\w-]+)\.js$/.exec(file)?.[1] ?? []);
  expect(programs.sort()).toEqual([...ServiceName.options, 'toolgate'].sort());

  const { dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  const imported = files
    .filter((file) => file.endsWith('.js') && !file.includes('/console/'))
    .flatMap(
      (file) =>
        readFileSync(file, 'utf8').match(/(?<=^(?:import .*|\}) from "|import\(")[^."][^"]*/gm) ??
        [],
    )
    .filter((name) => !isBuiltin(name))
    .map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  expect(imported).toContain('mongoose');
  expect(imported.filter((name) => !(name in dependencies))).toEqual([]);
  const forBuilding = ['apps/console', 'scripts'].flatMap((folder) =>
    Object.keys(
      JSON.parse(readFileSync(join(CHECKOUT, folder, 'package.json'), 'utf8')).dependencies,
    ),
  );
  expect(forBuilding).toEqual(expect.arrayContaining(['esbuild', 'react']));
  expect(forBuilding.filter((name) => name in dependencies)).toEqual([]);
});

test('it starts outside the checkout with its console, and the doctor sees what is wrong', async () => {
  const PATH = process.env.PATH.replaceAll(/[^:]*node_modules[^:]*:?/g, '');
  const { HOME, TOOLGATE_CACHE_DIR, XDG_CACHE_HOME, TOOLGATE_PROGRAM_SOURCES } = process.env;
  const env = { PATH, HOME, TOOLGATE_CACHE_DIR, XDG_CACHE_HOME, TOOLGATE_PROGRAM_SOURCES };
  const command = [join(installed, 'dist/toolgate.js'), 'start', '--port', '0'];
  const child = spawn(process.execPath, command, { cwd: home, env, stdio: ['ignore', 'pipe', 2] });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  try {
    const url = await waitFor(() => /ready at (\S+)/.exec(output)?.[1], { timeoutMs: 50_000 });
    const page = await fetch(url, { headers: { accept: 'text/html' } });
    expect(await page.text()).toContain('<script type="module"');

    const doctor = () => toolgate(['doctor', '--port', new URL(url).port], { cwd: home });
    const { stdout } = await doctor();
    expect(stdout).toMatch(/^ok +port +The gateway is ready/m);
    expect(stdout).toMatch(/^ok +connections +None of 1 has failed/m);
    rmSync(join(home, '.toolgate/master.key'));
    expect(await doctor()).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^fail +keys/m),
    });
  } finally {
    child.kill();
    await closed;
  }
}, 120_000);
