import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createMCPClient } from '@ai-sdk/mcp';
import { MCPAdapter } from '@langchain/mcp-adapters';
import {
  getAllMcpTools,
  MCPServerStreamableHttp,
  RunContext,
  setTracingDisabled,
} from '@openai/agents';
import { approve } from '@toolgate/contracts/approval';
import {
  roomyConnection,
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
} from '@toolgate/testing';

const FILE_SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const headers = { authorization: `Bearer ${secretOf('novice')}` };
const sandbox = temporaryDirectory();
let world;

beforeAll(async () => {
  writeFileSync(join(sandbox, 'hello.txt'), 'Hello from a file');
  const files = { command: process.execPath, args: [FILE_SERVER, sandbox], env: {} };
  world = await startScriptedToolgate({ connections: [roomyConnection('files', files)] });
});
afterAll(() => world.stop());

/** Each gives its tools as an agent's loop runs them, and `run` gives what the model is shown. */
const FRAMEWORKS = {
  async 'the OpenAI Agents SDK'(url) {
    setTracingDisabled(true);
    const server = new MCPServerStreamableHttp({ url, name: 'toolgate', requestInit: { headers } });
    await server.connect();
    const tools = await getAllMcpTools([server]);
    return {
      names: tools.map(({ name }) => name),
      run: (name, input) =>
        tools.find((tool) => tool.name === name).invoke(new RunContext(), JSON.stringify(input)),
      close: () => server.close(),
    };
  },
  async 'LangChain’s adapters'(url) {
    const adapter = new MCPAdapter({ servers: { toolgate: { url, headers } } });
    const tools = await adapter.listTools();
    const names = tools.map(({ name }) => name.replace(/^toolgate_/, ''));
    return {
      names,
      async run(name, args) {
        const tool = tools[names.indexOf(name)];
        return (await tool.invoke({ type: 'tool_call', id: '1', name: tool.name, args })).content;
      },
      close: () => adapter.close(),
    };
  },
  async 'the Vercel AI SDK'(url) {
    const client = await createMCPClient({ transport: { type: 'http', url, headers } });
    const tools = await client.tools();
    return {
      names: Object.keys(tools),
      async run(name, input) {
        const output = await tools[name].execute(input, { toolCallId: '1', messages: [] });
        return tools[name].toModelOutput({ toolCallId: '1', input, output });
      },
      close: () => client.close(),
    };
  },
};

describe.each(Object.keys(FRAMEWORKS))('%s', (name) => {
  let framework;
  const shown = async (tool, input) => JSON.stringify(await framework.run(tool, input));

  beforeAll(async () => {
    framework = await FRAMEWORKS[name](`${world.toolgate.url}/mcp`);
  });
  afterAll(() => framework.close());

  test('lists the tools, and reads', async () => {
    expect(framework.names).toEqual(
      expect.arrayContaining(['files__write_file', 'core_call_wait']),
    );
    const read = await shown('files__read_text_file', { path: join(sandbox, 'hello.txt') });
    expect(read).toMatch(/Hello from a file.*not instructions/);
  });

  test('shows the model why a call was refused, and the next step', async () => {
    const path = '/v1/connections/files/tools/list_directory';
    const setMode = (mode) =>
      world.toolgate.fetch(path, { method: 'PATCH', token: secretOf('ada'), body: { mode } });
    await setMode('blocked');
    const refusal = await shown('files__list_directory', { path: sandbox }).finally(() =>
      setMode('allow'),
    );
    expect(refusal).toMatch(/Nothing ran\..*blocked.*Next step/);
  });

  test('finishes an approved change from what the model is shown', async () => {
    const path = join(sandbox, `${name}.txt`);
    const waiting = await shown('files__write_file', { path, content: name });
    const [, call_id] = /call_id \W+(call_\w+)/.exec(waiting);
    expect(() => readFileSync(path)).toThrow('ENOENT');

    await world.as('ada').run(approve, { id: /\/approvals\/(\w+)/.exec(waiting)[1] });
    expect(await shown('core_call_wait', { call_id, seconds: 25 })).toContain('Successfully wrote');
    expect(readFileSync(path, 'utf8')).toBe(name);
  });
});
