import { setTimeout as delay } from 'node:timers/promises';
import {
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '@toolgate/contracts/json';

export interface RecordedCall {
  name: string;
  arguments: JsonObject;
}

/** What differs between the servers that offer the scripted tools. */
export interface ScriptedHost {
  /** Served as echoing tools, or in place of the definition of the same name. */
  extraTools(): JsonObject[];
  resultFields?: JsonObject;
  record(call: RecordedCall): void;
  crash(): void;
  printJunk(): void;
}

interface Script {
  definition: JsonObject;
  run(input: JsonObject, host: ScriptedHost): CallToolResult | Promise<CallToolResult>;
}

const READS = { readOnlyHint: true };
const WRITES = { readOnlyHint: false, destructiveHint: false };
const DESTROYS = { readOnlyHint: false, destructiveHint: true };
const TEXT = { type: 'string' };
const COUNT = { type: 'integer', minimum: 0 };

function tool(
  name: string,
  description: string,
  annotations: JsonObject,
  run: Script['run'],
  schema: JsonObject = {},
): Script {
  return {
    definition: { name, description, inputSchema: { type: 'object', ...schema }, annotations },
    run,
  };
}

function say(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

function echo(input: JsonObject): CallToolResult {
  return { ...say(JSON.stringify(input)), structuredContent: input };
}

async function echoLater(input: JsonObject): Promise<CallToolResult> {
  if (input.ms) await delay(Number(input.ms));
  return echo(input);
}

function hang(): Promise<never> {
  return new Promise(() => undefined);
}

function crash(_: JsonObject, host: ScriptedHost): Promise<never> {
  host.crash();
  return hang();
}

function echoAfterJunk(input: JsonObject, host: ScriptedHost): CallToolResult {
  host.printJunk();
  return echo(input);
}

const SCRIPTS = [
  tool('get_echo', 'Returns its arguments.', READS, echo),
  tool('get_slow', 'Answers after a wait.', READS, echoLater, {
    properties: { ms: COUNT },
    required: ['ms'],
  }),
  tool('get_hang', 'Never answers.', READS, hang),
  tool('get_crash', 'Ends the server.', READS, crash),
  tool('get_junk', 'Prints junk, then answers.', READS, echoAfterJunk),
  tool(
    'get_large',
    'Returns a text of the given size.',
    READS,
    ({ bytes }) => say('x'.repeat(Number(bytes))),
    {
      properties: { bytes: COUNT },
      required: ['bytes'],
    },
  ),
  tool('get_env', "Returns the server's environment.", READS, () => echo({ ...process.env })),
  tool('get_error', 'Reports a failure.', READS, () => ({
    ...say('The tool failed.'),
    isError: true,
  })),
  tool('save_note', 'Saves a note.', WRITES, echoLater, {
    properties: { text: TEXT, ms: COUNT },
    required: ['text'],
  }),
  tool('save_hang', 'Saves, and never answers.', WRITES, hang),
  tool('save_crash', 'Saves, then ends the server.', WRITES, crash),
  tool('delete_note', 'Deletes a note.', DESTROYS, echo),
  tool('send_email', 'Sends an e-mail.', WRITES, echo),
  tool('publish_tweet', 'Publishes a post.', WRITES, echo),
];

export function createScriptedServer(host: ScriptedHost): Server {
  const server = new Server(
    { name: 'scripted', version: '1.0.0' },
    { capabilities: { tools: { listChanged: true } } },
  );
  const definitions = (): Map<unknown, JsonObject> => {
    const all = [...SCRIPTS.map(({ definition }) => definition), ...host.extraTools()];
    return new Map(all.map((definition) => [definition.name, definition]));
  };

  server.setRequestHandler('tools/list', () => ({ tools: [...definitions().values()] as Tool[] }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: input = {} } }) => {
    const script = SCRIPTS.find(({ definition }) => definition.name === name);
    if (!script && !definitions().has(name)) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${name}`);
    }
    host.record({ name, arguments: input });
    return { ...(await (script?.run ?? echo)(input, host)), ...host.resultFields };
  });
  return server;
}
