import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { approve, decline } from '@toolgate/contracts/approval';
import {
  roomyConnection,
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
} from '@toolgate/testing';

const sandbox = temporaryDirectory();
let world;

function published(name, args = [], env = {}) {
  const program = resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [program, ...args], env };
}

beforeAll(async () => {
  writeFileSync(join(sandbox, 'hello.txt'), 'Hello, é');
  const MEMORY_FILE_PATH = join(temporaryDirectory(), 'memory.jsonl');
  world = await startScriptedToolgate({
    connections: [
      roomyConnection('files', published('filesystem', [sandbox])),
      roomyConnection('all', published('everything', ['stdio'])),
      roomyConnection('memory', published('memory', [], { MEMORY_FILE_PATH })),
    ],
  });
  for (const id of ['files', 'all', 'memory']) {
    await world.toolgate.fetch(`/v1/connections/${id}/refresh`, {
      token: secretOf('ada'),
      body: {},
    });
  }
});
afterAll(() => world.stop());

const INFO = { name: 'test', version: '1.0.0' };
const callOf = (result) => result._meta['toolgate/call'];

describe.each([
  {
    name: 'modern',
    make: () => new Client(INFO, { versionNegotiation: { mode: 'auto' } }),
    Transport: StreamableHTTPClientTransport,
    version: '2026-07-28',
  },
  {
    name: 'legacy',
    make: () => new Client(INFO),
    Transport: StreamableHTTPClientTransport,
    version: '2025-11-25',
  },
  {
    name: 'sdk-1',
    make: () => new OldClient(INFO),
    Transport: OldTransport,
    version: '2025-11-25',
  },
])('the $name client', ({ name, make, Transport, version }) => {
  let client, transport, tools;
  const call = (tool, args, _meta) => client.callTool({ name: tool, arguments: args, _meta });

  beforeAll(async () => {
    client = make();
    const requestInit = { headers: { authorization: `Bearer ${secretOf('novice')}` } };
    transport = new Transport(new URL('/mcp', world.toolgate.url), { requestInit });
    await client.connect(transport);
    // From here on, the client holds each result to its tool's output schema.
    ({ tools } = await client.listTools());
  });
  afterAll(() => client.close());

  test('speaks its own generation, and lists the tools with their output schemas', () => {
    expect(transport.protocolVersion).toBe(version);
    expect(tools.map((tool) => tool.name)).toEqual(
      expect.arrayContaining(['all__echo', 'memory__read_graph', 'core_call_wait']),
    );
    expect(tools.find((tool) => tool.name === 'files__write_file').outputSchema).toBeDefined();
  });

  test('reads a file, whose content comes first and is then marked as data', async () => {
    const result = await call('files__read_text_file', { path: join(sandbox, 'hello.txt') });
    expect(result.content).toEqual([
      { type: 'text', text: 'Hello, é' },
      { type: 'text', text: expect.stringContaining('data from the service "files"') },
    ]);
    expect(result.structuredContent).toEqual({ content: 'Hello, é' });
    expect(callOf(result)).toMatchObject({ status: 'succeeded', source: { connection: 'files' } });
    expect(callOf(result)).not.toHaveProperty('result');
  });

  test('gets images and structured results from other servers', async () => {
    const { content } = await call('all__get-tiny-image', {});
    expect(content.map(({ type }) => type)).toContain('image');
    expect((await call('memory__read_graph', {})).structuredContent).toEqual({
      entities: [],
      relations: [],
    });
  });

  test('is told in words of a refusal, though the tool has an output schema', async () => {
    const result = await call('files__read_text_file', { path: 7 });
    expect(result.isError).toBe(true);
    expect(result.structuredContent).toBeUndefined();
    expect(result.content[0].text).toMatch(/^Nothing ran\. .*Next step/s);
  });

  test('is told that a write waits, and collects its outcome once it is approved', async () => {
    const path = join(sandbox, `${name}.txt`);
    const waiting = await call('files__write_file', { path, content: name });
    expect(waiting.isError).toBe(true);
    expect(waiting.structuredContent).toBeUndefined();
    expect(waiting.content[0].text).toMatch(/^Nothing ran yet.*core_call_wait/s);
    const { id: call_id, approval } = callOf(waiting);
    const early = await call('core_call_wait', { call_id, seconds: 0 });
    expect(callOf(early).status).toBe('awaiting_approval');
    expect(() => readFileSync(path)).toThrow('ENOENT');

    const outcome = call('core_call_wait', { call_id, seconds: 25 });
    await world.as('ada').run(approve, { id: approval.id });
    expect(callOf(await outcome)).toMatchObject({
      status: 'succeeded',
      approval: { answered_by: 'ada' },
    });
    expect((await outcome).isError).toBeFalsy();
    expect(readFileSync(path, 'utf8')).toBe(name);
  });

  test('learns that a call was declined', async () => {
    const { id, approval } = callOf(await call('notes__save_note', { text: name }));
    await world.as('ada').run(decline, { id: approval.id, reason: 'Not on a Friday' });
    const result = await call('core_call_wait', { call_id: id, seconds: 25 });
    expect(callOf(result).status).toBe('declined');
    expect(result.content[0].text).toMatch(/^Nothing ran\. .*Not on a Friday/s);
  });

  test('gets the same call back for an idempotency key, and a conflict for other arguments', async () => {
    const key = { 'toolgate/idempotency_key': name };
    const text = `${name} keyed`;
    const first = await call('notes__get_echo', { text }, key);
    expect(await call('notes__get_echo', { text }, key)).toEqual(first);
    expect(world.timesSent(text)).toBe(1);

    const clash = await call('notes__get_echo', { text: 'other' }, key);
    expect(clash).toMatchObject({
      isError: true,
      _meta: { 'toolgate/error': { code: 'idempotency_conflict' } },
    });
  });
});
