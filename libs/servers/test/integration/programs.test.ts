import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { freePort, temporaryDirectory } from '@toolgate/testing';
import { SetupError } from '../../src';
import { obtain } from '../../src/programs/find';
import { sourcesNamed } from '../../src/programs/sources';
import { PROGRAMS } from '../../src/programs/table';

const NAME = 'toolgate-sample';
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const versionOf = (path) => execFileSync(path, { encoding: 'utf8' }).trim();

function writeProgram(folder, script) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, NAME), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return join(folder, NAME);
}

let files, requests, server, program, search;
const originalPath = process.env.PATH;

function publish(script) {
  const folder = temporaryDirectory();
  writeProgram(join(folder, 'sample-2.0.0/bin'), script);
  const archive = execFileSync('tar', ['-czf', '-', 'sample-2.0.0'], { cwd: folder });
  const checksums = `${sha256('other')}  other-sample.tgz\n${sha256(archive)}  sample.tgz\n`;
  files = { '/sample.tgz': archive, '/SHA256SUMS': checksums };
}

const releaseAt = (port) => () => ({
  archiveUrl: `http://127.0.0.1:${port}/latest/sample.tgz`,
  checksumsUrl: `http://127.0.0.1:${port}/SHA256SUMS`,
});

beforeEach(async () => {
  publish('echo 2.0.0');
  requests = [];
  server = createServer(({ url }, response) => {
    requests.push(url);
    if (url === '/latest/sample.tgz') response.writeHead(302, { Location: '/sample.tgz' }).end();
    else response.writeHead(files[url] ? 200 : 404).end(files[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  program = {
    name: NAME,
    version: '2.0.0',
    oldestVersion: '1.9.0',
    release: releaseAt(server.address().port),
    homebrewFormula: 'sample',
    installPage: 'https://example.com/install',
  };
  search = { cacheDir: temporaryDirectory(), sources: sourcesNamed('download'), onProgress() {} };
});

afterEach(() => {
  server.close();
  process.env.PATH = originalPath;
});

test('a program is downloaded once, however many ask for it at once or later', async () => {
  const paths = await Promise.all([1, 2, 3].map(() => obtain(program, search)));
  paths.push(await obtain(program, search));
  expect(paths.map(versionOf)).toEqual(Array(4).fill('2.0.0'));
  expect(requests.filter((url) => url === '/sample.tgz')).toHaveLength(1);
});

test.each([
  ['1.10.0', '1.10.0'],
  ['1.8.9', '2.0.0'],
])('with %s on PATH, %s is used', async (onPath, used) => {
  const folder = temporaryDirectory();
  writeProgram(folder, `echo ${onPath}`);
  process.env.PATH = folder + delimiter + originalPath;
  expect(versionOf(await obtain(program, search))).toBe(used);
});

test.each([
  ['does not match its published checksum', () => (files['/sample.tgz'] = 'altered')],
  ['no checksum is published', () => (files['/SHA256SUMS'] = '<html>Sign in</html>')],
  ['answered 404', () => delete files['/sample.tgz']],
  ['libssl is missing', () => publish('echo libssl is missing >&2; exit 127')],
])('"%s" installs nothing, and one message says what to do', async (reason, spoil) => {
  spoil();
  const error = await obtain(program, search).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  for (const part of [reason, program.installPage, 'brew install sample']) {
    expect(error.message).toContain(part);
  }
  expect(readdirSync(join(search.cacheDir, `${NAME}-2.0.0`))).toEqual([]);
});

test('when the download host cannot be reached, the next source serves', async () => {
  program.release = releaseAt(await freePort());
  const install = async (_, folder) => writeProgram(folder, 'echo 1.9.0');
  const sources = [...search.sources, { label: 'the shelf', install }];
  const lines = [];
  const path = await obtain(program, {
    ...search,
    sources,
    onProgress: (line) => lines.push(line),
  });
  expect(versionOf(path)).toBe('1.9.0');
  expect(lines.join('\n')).toMatch(/ECONNREFUSED.*\n.*from the shelf/);
});

test('an unknown source is named, with the choices', () => {
  expect(() => sourcesNamed('apt, yum')).toThrow(/"yum".*download, apt, conda/);
});

test.each([
  ['nats-server', 'linux', 'x64', '/v1.2.3/nats-server-v1.2.3-linux-amd64.tar.gz'],
  ['nats-server', 'darwin', 'arm64', '/v1.2.3/nats-server-v1.2.3-darwin-arm64.tar.gz'],
  ['mongod', 'linux', 'arm64', '/linux/mongodb-linux-aarch64-ubuntu2204-1.2.3.tgz'],
  ['mongod', 'darwin', 'arm64', '/osx/mongodb-macos-arm64-1.2.3.tgz'],
  ['k6', 'linux', 'arm64', '/v1.2.3/k6-v1.2.3-linux-arm64.tar.gz'],
  ['k6', 'darwin', 'x64', '/v1.2.3/k6-v1.2.3-macos-amd64.zip'],
])("%s for %s on %s follows the makers' naming", (name, os, arch, ending) => {
  const { archiveUrl } = PROGRAMS[name].release('1.2.3', { os, arch });
  expect(archiveUrl.slice(-ending.length)).toBe(ending);
});
