import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findSandbox, mayReplace, trace, viewOf, type Confinement } from '../../src';
import { seatbeltProfile } from '../../src/sandbox/seatbelt';

let folder, sandbox;
const at = (...paths: string[]) => paths.map((path) => join(folder, path));

beforeAll(async () => {
  sandbox = await findSandbox({ mayInstall: true, onProgress: console.error });
});

beforeEach(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'toolgate-sandbox-')));
  for (const path of at('store/data/own', 'project/work')) mkdirSync(path, { recursive: true });
  for (const path of at('store/config', 'store/data/key', 'project/notes')) {
    writeFileSync(path, 'text');
  }
  symlinkSync('../store/config', join(folder, 'project/config'));
  symlinkSync(join(folder, 'store'), join(folder, 'project/store'));
});

afterEach(() => rmSync(folder, { recursive: true }));

function viewWith(rules: Partial<Confinement>) {
  const hidden = at('project/config', 'project/store/data');
  return viewOf({ hidden, readOnly: [], own: [], network: true, ...rules });
}

/** Those of the scripts that succeed in the sandbox. */
function possible(rules: Partial<Confinement>, scripts: string[]) {
  const options = sandbox.optionsFor(viewWith(rules), join(folder, 'project'));
  return scripts.filter(
    (script) => spawnSync(sandbox.program, [...options, '/bin/sh', '-c', script]).status === 0,
  );
}

test('a path is traced through every link on its way', () => {
  expect(trace(join(folder, 'project/store/config'))).toEqual({
    real: join(folder, 'store/config'),
    links: at('project/store'),
  });
  expect(trace(join(folder, 'project/missing'))).toBeUndefined();
});

test('what is named through links is hidden, and the links cannot be turned elsewhere', () => {
  const refused = [
    ...['cat config', 'cat ../store/config', 'cat store/data/key', 'cat ../store/data/key'],
    ...['rm config', 'ln -sf notes config', 'rm store', 'mv ../store ../old', 'mv "$PWD" ../old'],
  ];
  const allowed = ['echo more >>notes', ': >work/new', ': >../store/new'];
  expect(possible({}, [...refused, ...allowed])).toEqual(allowed);
});

test('no list opens what is hidden or read-only, and only its own folder in there is written', () => {
  const rules = {
    readOnly: at('project/work'),
    write: at('.', 'store/data', 'project/work'),
    read: ['/usr', '/bin', '/lib', '/lib64', '/System', ...at('store/data/key')],
    own: at('store/data/own'),
  };
  const refused = ['cat ../store/data/key', ': >../store/data/new', ': >work/new'];
  const allowed = ['ls work', ': >../store/data/own/new', ': >../new'];
  expect(possible(rules, [...refused, ...allowed])).toEqual(allowed);
});

test('Toolgate moves a file for a program only to where that could write it', () => {
  const places = at('project/new', 'project/config', 'store/config', 'store', 'store/data/new');
  expect(places.filter((path) => mayReplace(viewWith({}), path))).toEqual(at('project/new'));
});

test('the profile for macOS says the deepest rule last, and keeps a path as text', () => {
  const [data, odd] = at('store/data', 'store/data/a"b\\');
  mkdirSync(odd);
  const lines = seatbeltProfile(viewWith({ own: [odd], network: false }), folder).split('\n');
  const hiding = lines.findIndex((line) => line.includes(`(subpath "${data}")`));
  const opening = lines.findIndex((line) => line.includes(`(subpath "${data}/a\\"b\\\\")`));

  expect(lines[hiding]).toMatch(/^\(deny file-read-data .*file-write\*/);
  expect(opening).toBeGreaterThan(hiding);
  expect(lines).toContain(`(deny file-write-unlink (literal "${folder}/project/config"))`);
  expect(lines).toContain('(deny network*)');
});
