import { whoami } from '@toolgate/contracts/guide-generator';
import { startHttpToolServer } from '@toolgate/testing';
import { getEncoding } from 'js-tiktoken';
import { median, report, whole } from '../../shared/figures';
import { JSON_HEADERS } from '../../shared/generator/dialects';
import { startEchoToolgate } from '../../shared/targets/echo-toolgate';
import { AGENT_KEY, type Toolgate } from '../../shared/targets/toolgate';
import { elapsedMs, repeat, timeEach } from '../../shared/timing';
import { madeUpTools } from './catalogue';

const APPS = 10;
/** Those that the test server has by itself. */
const SCRIPTED_TOOLS = 14;
const REQUESTS = 100;
const CHANGES = 10;
const TARGETS = { requestMs: 20, changeMs: 1000, tokens: 2000 };

/** Reads the whole reply without parsing it, which is the client's work. */
async function request(url: string, body?: object): Promise<Buffer> {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    body: body && JSON.stringify({ jsonrpc: '2.0', id: 1, ...body }),
    headers: { ...JSON_HEADERS, Authorization: `Bearer ${AGENT_KEY}` },
  });
  return Buffer.from(await response.arrayBuffer());
}

async function time(what: string, send: () => Promise<Buffer>, expected: string): Promise<void> {
  let reply: Buffer = Buffer.alloc(0);
  const times = await repeat(REQUESTS, async () => {
    const ms = await elapsedMs(async () => (reply = await send()));
    if (!reply.includes(expected)) throw new Error(`${what} answered ${reply.subarray(0, 300)}`);
    return ms;
  });
  const more = `first ${times[0]?.toFixed(0)} ms, ${whole(reply.length / 1000)} kB`;
  report(what, `${median(times).toFixed(1)} ms; ${more}`, median(times) >= TARGETS.requestMs);
}

/** From sending a change until a self-check shows it. */
async function timeChanges({ owner, agent }: Toolgate): Promise<void> {
  const times = await timeEach(CHANGES, async (turn) => {
    const level = turn % 2 === 0 ? 4 : 1;
    await owner.run('agents.update', { id: 'caller', level });
    const { connection } = await agent.run(whoami, {});
    if (connection.level !== level) throw new Error('A confirmed change did not show.');
  });
  const ms = Math.max(...times);
  report(`A change shows, slowest of ${CHANGES}`, `${ms.toFixed(1)} ms`, ms >= TARGETS.changeMs);
}

async function measure(toolgate: Toolgate): Promise<void> {
  const { url, owner, agent } = toolgate;
  const mcp = `${url}/mcp`;
  const list = (): Promise<Buffer> => request(mcp, { method: 'tools/list' });
  const call = (name: string, args: object): Promise<Buffer> =>
    request(mcp, { method: 'tools/call', params: { name, arguments: args } });

  console.log(`The median of ${REQUESTS} requests in a row`);
  await time('tools/list in search mode', list, 'core_tool_call');
  const tokens = getEncoding('o200k_base').encode(String(await list())).length;
  report('Its size', `${tokens} tokens`, tokens >= TARGETS.tokens);
  await time(
    'Search',
    () => call('core_tool_search', { query: 'list the newest invoices' }),
    '__list_invoice',
  );
  await time('The self-check', () => call('core_agent_whoami', {}), 'next_cursor');
  await timeChanges(toolgate);
  await owner.run('workspace.update', { max_listed_tools: 10_000 });
  await time('tools/list in full', list, 'app9__');
  await time('GET /v1/tools', () => request(`${url}/v1/tools`), 'app9__');
  console.log(`The agent had ${(await agent.run('tools.list', {})).items.length} tools.`);
}

export async function run(folder: string, tools: number): Promise<void> {
  const server = await startHttpToolServer({ generation: 'modern' });
  server.setTools(madeUpTools(Math.ceil(tools / APPS) - SCRIPTED_TOOLS));
  const ids = Array.from({ length: APPS }, (_, index) => `app${index}`);
  const urls = Object.fromEntries(ids.map((id) => [id, server.url]));
  const toolgate = await startEchoToolgate(folder, urls);
  const tick = (id: string, upstream_name: string, enabled: boolean): Promise<unknown> =>
    toolgate.owner.run('connections.tools.update', { id, upstream_name, enabled });
  for (const id of ids) await tick(id, '*', true);
  for (const name of ['echo', 'save']) await tick('bench', name, false);
  await measure(toolgate);
}
