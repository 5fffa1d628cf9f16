import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ToolgateClient } from '@toolgate/client';
import {
  secretOf,
  shellServerPath,
  startToolgate,
  temporaryDirectory,
  testServers,
  withSecrets,
} from '@toolgate/testing';
import { start, stopEverything, toolgate } from './command';

afterEach(stopEverything);

test('where no sandbox can run, the starter still works and any other command says how to get one', async () => {
  const [folder, programs] = [temporaryDirectory(), temporaryDirectory()];
  const refusal = 'bwrap: No permissions to create new namespace';
  const script = `[ "$1" = --version ] && exec echo bubblewrap 0.8.0\necho '${refusal}' >&2; exit 1`;
  writeFileSync(join(programs, 'bwrap'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const PATH = [programs, process.env.PATH].join(delimiter);
  const servers = await testServers();
  try {
    const first = await start(folder, [], { ...servers.env, PATH });
    expect(readFileSync(join(folder, 'toolgate.yaml'), 'utf8')).toContain('sandbox: false');
    const agent = new ToolgateClient({ url: first.url, token: first.secrets.newcomer });
    const call = await agent.call('files__read_text_file', { path: 'welcome.txt' });
    expect(JSON.stringify(call.result)).toContain('Hello');
    await first.kill();

    appendFileSync(join(folder, 'toolgate.yaml'), '  - { id: more, mcp: { command: node } }\n');
    const second = await start(folder, [], { ...servers.env, PATH });
    expect(second.stderr()).toMatch(
      new RegExp(`Connection more is not working.*${refusal}.*user namespaces.*sandbox: false`),
    );
    await second.kill();
  } finally {
    await servers.stop();
  }

  const { stdout } = await toolgate(['doctor', '--port', '0'], { cwd: folder, env: { PATH } });
  expect(stdout).toMatch(new RegExp(`^warn +sandbox +bubblewrap cannot run .*${refusal}`, 'm'));
}, 120_000);

test('a connector that runs by itself hides what `toolgate apply` read, and its own keys', async () => {
  const folder = temporaryDirectory();
  const secrets = join(folder, 'secrets');
  mkdirSync(secrets);
  writeFileSync(join(secrets, 'root-keys.json'), 'root keys');
  const base = withSecrets({
    workspace: { id: 'acme' },
    people: [{ id: 'ada', role: 'owner' }],
    agents: [{ id: 'scout' }],
  });
  const running = await startToolgate({
    config: base,
    processes: {},
    env: { TOOLGATE_SECRETS: secrets },
  });
  try {
    const mcp = { command: process.execPath, args: [shellServerPath] };
    const connections = [{ id: 'shell', mcp, tools: { run: { permission: 'read' } } }];
    writeFileSync(join(folder, 'live.json'), JSON.stringify({ ...base, connections }));
    writeFileSync(join(folder, 'live.env'), 'KEY=value');
    writeFileSync(join(folder, 'notes'), 'notes');
    const apply = [
      'apply',
      'live.json',
      '--url',
      running.url,
      '--operator-key',
      running.operatorKey,
    ];
    expect(await toolgate(apply, { cwd: folder })).toMatchObject({ code: 0 });

    const script = 'cat live.json live.env secrets/* notes; grep -a MASTER_KE[Y] /proc/*/environ';
    const { result } = await running.as(secretOf('scout')).call('shell__run', { script });
    expect(result.structuredContent.output).toBe('notes');
  } finally {
    await running.stop();
  }
}, 120_000);
