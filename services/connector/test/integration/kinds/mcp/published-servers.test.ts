import { spawn } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { freePort } from '@toolgate/servers';
import { afterTest, node, open, scratchFolder } from './links';

const program = (name) =>
  resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

async function everythingOverHttp(transport, path) {
  const port = await freePort();
  const server = spawn(process.execPath, [program('everything'), transport], {
    env: { PORT: `${port}` },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  afterTest(() => server.kill('SIGKILL'));
  await new Promise((listening) => {
    server.stderr.on('data', (said) => said.includes(`port ${port}`) && listening());
  });
  return { url: `http://127.0.0.1:${port}${path}` };
}

it.each([
  ['stdio', async () => node([program('everything'), 'stdio'])],
  ['Streamable HTTP', () => everythingOverHttp('streamableHttp', '/mcp')],
  ['HTTP+SSE', () => everythingOverHttp('sse', '/sse')],
])('calls server-everything over %s', async (_, start) => {
  const { call, result, toolNames, seen } = await open(await start());
  const typesOf = async (...request) => (await result(...request)).content.map(({ type }) => type);

  expect(await toolNames()).toEqual(expect.arrayContaining(['echo', 'get-sum']));
  expect(await result('echo', { message: 'hé' })).toEqual({
    content: [{ type: 'text', text: 'Echo: hé' }],
  });
  expect(await typesOf('get-tiny-image')).toContain('image');
  expect(await typesOf('get-resource-links', { count: 2 })).toContain('resource_link');
  expect(await typesOf('get-resource-reference')).toContain('resource');
  expect(await call('get-sum', { a: 'one' })).toMatchObject({ kind: 'result', isError: true });
  expect(await call('trigger-long-running-operation', { duration: 30 }, 300)).toMatchObject({
    cause: 'timeout',
  });
  expect((await result('get-sum', { a: 2, b: 3 })).content[0].text).toContain('5');
  expect(seen.broken).toEqual([]);
});

it('writes and reads a file through server-filesystem', async () => {
  const folder = realpathSync(scratchFolder());
  const path = join(folder, 'note.txt');
  const { upstream, result } = await open(node([program('filesystem'), folder]));

  expect(await upstream.listTools()).toContainEqual(
    expect.objectContaining({
      name: 'read_text_file',
      annotations: expect.objectContaining({ readOnlyHint: true }),
      outputSchema: expect.any(Object),
    }),
  );
  await result('write_file', { path, content: 'one\ntwo 😀' });
  expect(readFileSync(path, 'utf8')).toBe('one\ntwo 😀');
  expect((await result('read_text_file', { path })).content[0].text).toBe('one\ntwo 😀');
});

it('stores and finds an entity through server-memory', async () => {
  const MEMORY_FILE_PATH = join(scratchFolder(), 'memory.jsonl');
  const { result } = await open(node([program('memory')], { MEMORY_FILE_PATH }));
  const entities = [{ name: 'Toolgate', entityType: 'project', observations: ['checks calls'] }];

  await result('create_entities', { entities });
  expect((await result('read_graph')).structuredContent).toEqual({ entities, relations: [] });
  expect(readFileSync(MEMORY_FILE_PATH, 'utf8')).toContain('checks calls');
});
