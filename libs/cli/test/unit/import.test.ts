import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { ConnectionId } from '@toolgate/contracts/primitives';
import { temporaryDirectory } from '@toolgate/testing';
import { parse } from 'dotenv';
import fc from 'fast-check';
import { readConfig } from '../../src';
import { toEnvLine } from '../../src/config/env-file';
import { idFor } from '../../src/import/connection';
import { importServers } from '../../src/import/import';

const HEAD = '# Ours\nworkspace: { id: 007 } # keep\npeople: [{ id: owner, role: owner }]\n';
const ONE = JSON.stringify({ mcpServers: { notes: { command: 'notes' } } });

async function run(source: string, files: Record<string, string> = {}, name = 'toolgate.yaml') {
  const folder = temporaryDirectory();
  mkdirSync(join(folder, '.vscode'));
  for (const [file, text] of Object.entries({ ...files, '.vscode/mcp.json': source })) {
    writeFileSync(join(folder, file), text);
  }
  const config = join(folder, name);
  async function again() {
    const log = jest.spyOn(console, 'log').mockImplementation(() => undefined);
    try {
      await importServers(join(folder, '.vscode/mcp.json'), { config });
      return log.mock.calls.join('\n');
    } finally {
      log.mockRestore();
    }
  }
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  return { folder, config, said: await again(), again, read };
}

test('secrets leave the file wherever they stood, and come back when it is read', async () => {
  const mcpServers = {
    local: {
      command: 'npx',
      args: [
        ...['-y', '@modelcontextprotocol/server-postgres', 'postgres://app:MARK1@db/shop'],
        ...['--api-key', 'MARK2', '--token=MARK3', '--header', 'Authorization: Bearer MARK4'],
        ...['-e', 'DB_PASSWORD=MARK5', 'sk-MARK6a1b2c3d4e5f6g7h8i9'],
      ],
      env: { TOKEN: 'MARK7 \'"#$x\nline', ODD_NAME: 'xoxb MARK8 of some length', MODE: 'fast' },
    },
    remote: { url: 'https://a.example/mcp?token=MARK9', headers: { Authorization: 'MARK10' } },
    inPath: { url: 'https://b.example/s/MARK11a1b2c3d4e5f6g7h8i9/mcp', headers: {} },
  };
  const { folder, config, said, read } = await run(JSON.stringify({ mcpServers }));

  expect(read('toolgate.yaml') + said).not.toContain('MARK');
  expect(read('toolgate.yaml')).toMatch(/server-postgres[^]*MODE: fast/);
  expect(statSync(join(folder, 'toolgate.env')).mode & 0o777).toBe(0o600);
  const { connections } = await readConfig(config);
  expect(connections).toMatchObject(Object.entries(mcpServers).map(([id, mcp]) => ({ id, mcp })));
  expect(connections.map(({ tools }) => tools)).toEqual([{}, {}, {}]);
});

test('a VS Code file keeps its meaning, with comments, commas, a BOM and variables', async () => {
  const { folder, config, said, read } = await run(`\uFEFF{\r
    // Asked for on first use\r
    "inputs": [{ "id": "api-key", "password": true }, { "id": "region", "default": "eu" },],\r
    "servers": { /* two */
      "My CRM": { "type": "http", "url": "https://\${input:region}.crm.example/mcp",
        "headers": { "Authorization": "Bearer \${input:api-key}" }, },
      "files": { "command": "files", "args": ["\${workspaceFolder}/docs", "./src", "\${env:PATH}"],
        "envFile": ".env" },
      "picked": { "command": "\${command:pick}" },
      "off": { "command": "off", "disabled": true },
    },
  }`);
  expect(said).toContain('Set MY_CRM_API_KEY in');
  expect(said).toContain('Added files (not taken over: envFile)');
  expect(said).toMatch(/Skipped picked: .*\nSkipped off: it is disabled/);
  await expect(readConfig(config)).rejects.toThrow('MY_CRM_API_KEY is not set');

  const filled = read('toolgate.env').replace("# MY_CRM_API_KEY=''", 'MY_CRM_API_KEY=k1');
  writeFileSync(join(folder, 'toolgate.env'), filled);
  expect((await readConfig(config)).connections).toMatchObject([
    { mcp: { url: 'https://eu.crm.example/mcp', headers: { Authorization: 'Bearer k1' } } },
    { mcp: { args: [`${folder}/docs`, `${folder}/src`, process.env.PATH] } },
  ]);
});

test('a server keeps its cwd, and any other gets a new folder from which its files are still found', async () => {
  const mcpServers = {
    kept: { command: './serve', args: ['./notes'], cwd: 'tools' },
    named: { command: 'named', cwd: '${workspaceFolder}/app' },
    plain: { command: 'node', args: ['serve.js', '--data=./data', 'run'], env: { DB: './a.db' } },
  };
  const { folder, config, said } = await run(JSON.stringify({ mcpServers }), { 'serve.js': '' });

  expect(said).not.toContain('not taken over');
  expect((await readConfig(config)).connections.map(({ mcp }) => mcp)).toEqual([
    { command: './serve', args: ['./notes'], env: {}, cwd: `${folder}/tools` },
    { command: 'named', args: [], env: {}, cwd: `${folder}/app` },
    {
      command: 'node',
      args: [`${folder}/serve.js`, `--data=${folder}/data`, 'run'],
      env: { DB: `${folder}/a.db` },
      cwd: './servers/plain',
    },
  ]);
  expect(readdirSync(join(folder, 'servers'))).toEqual(['plain']);
});

test('a bare name in the project is made whole where it stands for a path, and only there', async () => {
  const mcpServers = {
    files: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', 'docs'] },
    named: {
      command: 'npm',
      args: ['run', 'docs', '--data-dir', 'docs', '--root=docs', '--profile', 'docs'],
      env: { NOTES_DIR: 'docs', MODE: 'docs' },
    },
  };
  const { folder, config } = await run(JSON.stringify({ mcpServers }), { docs: '' });

  const docs = `${folder}/docs`;
  expect((await readConfig(config)).connections.map(({ mcp }) => mcp)).toMatchObject([
    { args: ['-y', '@modelcontextprotocol/server-filesystem', docs] },
    {
      args: ['run', 'docs', '--data-dir', docs, `--root=${docs}`, '--profile', 'docs'],
      env: { NOTES_DIR: docs, MODE: 'docs' },
    },
  ]);
});

const OLD = '{ id: old, mcp: { command: old } }';

test.each([
  ['no list', HEAD.trimEnd(), []],
  ['an empty key', `connections: # none yet\n${HEAD}`, []],
  ['a bare key at the end', `${HEAD}connections:`, []],
  ['an empty list', `connections: [] # none yet\n${HEAD}`, []],
  ['a list', `connections:\n    - ${OLD} # first\n\n${HEAD}`, ['old']],
  ['a list in CRLF', `connections:\r\n- id: old\r\n  mcp:\r\n    command: old\r\n${HEAD}`, ['old']],
  ['a list in brackets', `${HEAD}connections: [${OLD}]\n`, ['old']],
])('a configuration with %s keeps its comments and values', async (_, text, ids) => {
  const { config, read } = await run(ONE, { 'toolgate.yaml': text });
  const { connections, workspace } = await readConfig(config);
  expect(connections.map(({ id }) => id)).toEqual([...ids, 'notes']);
  expect(workspace.id).toBe('007');
  expect(read('toolgate.yaml').match(/#.*/g)).toEqual(text.match(/#.*/g));
});

test('a JSON configuration stays JSON', async () => {
  const { read } = await run(ONE, { 'a.json': '{"workspace": {"id": "a"}}' }, 'a.json');
  expect(JSON.parse(read('a.json'))).toMatchObject({ connections: [{ id: 'notes' }] });
  const fresh = await run(ONE, {}, 'b.json');
  expect(JSON.parse(fresh.read('b.json'))).toMatchObject({ connections: [{ id: 'notes' }] });
});

test('nothing is overwritten, and a second import changes nothing', async () => {
  const source = JSON.stringify({ mcpServers: { crm: { command: 'crm', env: { KEY: 'new' } } } });
  const { again, read } = await run(source, { 'toolgate.env': 'CRM_KEY=old' });
  expect(parse(read('toolgate.env'))).toEqual({ CRM_KEY: 'old', CRM_KEY_2: 'new' });
  expect(read('.vscode/mcp.json')).toBe(source);

  const before = [read('toolgate.yaml'), read('toolgate.env')];
  expect(await again()).toMatch(/already has this id\nNothing was changed/);
  expect([read('toolgate.yaml'), read('toolgate.env')]).toEqual(before);
});

test('a file that cannot be read is explained, and nothing is written', async () => {
  await expect(run('{\n"mcpServers": {"a" 1}}')).rejects.toThrow('Line 2: colon expected');
  await expect(run('\n')).rejects.toThrow('is empty');
  await expect(run('```json\n{}\n```')).rejects.toThrow('Remove the ```');
  await expect(run('{"theme": "dark"}')).rejects.toThrow('lists no servers');
  await expect(run(ONE, { 'toolgate.yaml': 'a: [' })).rejects.toThrow('nothing was changed');
  const { config, said } = await run('{"servers": {"a": {"url": "ftp://a"}}}');
  expect(said).toContain('Skipped a: its url is not valid');
  expect(existsSync(config)).toBe(false);
});

test('any names become distinct connection ids', () => {
  const name = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constant('core'));
  const property = fc.property(fc.array(name), (names) => {
    const ids = new Set<string>();
    for (const each of names) ids.add(ConnectionId.parse(idFor(each, ids)));
    expect(ids.size).toBe(names.length);
  });
  fc.assert(property, { seed: 1 });
});

test('values that are written to an env file are read back unchanged, side by side', () => {
  const value = fc.string({ unit: fc.constantFrom(...'a \'"`\\n#$=\n'), maxLength: 6 });
  const property = fc.property(value, value, (first, second) => {
    const lines = [toEnvLine('A', first), toEnvLine('B', second)];
    fc.pre(!lines.includes(undefined));
    expect(parse(lines.join('\n'))).toEqual({ A: first, B: second });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
