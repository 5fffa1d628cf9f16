import { ToolgateClient } from '@toolgate/client';
import { listTools } from '@toolgate/contracts/gateway';
import { whoami } from '@toolgate/contracts/guide-generator';
import { updateTool } from '@toolgate/contracts/policy';
import { updateAgent, updateWorkspace } from '@toolgate/contracts/workspace';
import { startHttpToolServer } from '@toolgate/testing';
import { getEncoding } from 'js-tiktoken';
import { positiveInteger } from '../../shared/positive-integer';
import { runAndCleanUp } from '../../shared/run-and-clean-up';
import { AGENT_KEY, OWNER_TOKEN, startToolgate } from '../../shared/targets/toolgate';
import { madeUpTools } from './catalogue';

const TOOLS = positiveInteger(process.argv[2] ?? '5000');
const APPS = 10;
/** Those that the test server has by itself. */
const SCRIPTED_TOOLS = 14;
const REQUESTS = 100;
const CHANGES = 10;
const TARGETS = { requestMs: 20, changeMs: 1000, tokens: 2000 };

function report(
  what: string,
  figure: number,
  unit: string,
  target: number,
  more: string = '',
): void {
  const isMissed = figure >= target;
  const shown = `${figure.toFixed(unit === 'ms' ? 1 : 0)} ${unit}`.padStart(12);
  console.log(`  ${what.padEnd(40)}${shown}  ${more}${isMissed ? '  (misses its target)' : ''}`);
  if (isMissed) process.exitCode = 1;
}

/** Reads the whole reply without parsing it, which is the client's work. */
async function request(url: string, body?: object): Promise<Buffer> {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    body: body && JSON.stringify({ jsonrpc: '2.0', id: 1, ...body }),
    headers: {
      authorization: `Bearer ${AGENT_KEY}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
  });
  return Buffer.from(await response.arrayBuffer());
}

async function time(what: string, send: () => Promise<Buffer>, expected: string): Promise<void> {
  const times: number[] = [];
  let reply: Buffer = Buffer.alloc(0);
  for (let count = 0; count < REQUESTS; count += 1) {
    const start = performance.now();
    reply = await send();
    times.push(performance.now() - start);
    if (!reply.includes(expected))
      throw new Error(`${what} answered ${reply.toString().slice(0, 300)}`);
  }
  const more = `first ${times[0]?.toFixed(0)} ms, ${(reply.length / 1000).toFixed(0)} kB`;
  const median = times.sort((left, right) => left - right)[REQUESTS / 2] as number;
  report(what, median, 'ms', TARGETS.requestMs, more);
}

/** From sending a change until a self-check shows it. */
async function timeChanges(owner: ToolgateClient, agent: ToolgateClient): Promise<void> {
  let slowest = 0;
  for (let count = 0; count < CHANGES; count += 1) {
    const level = count % 2 === 0 ? 4 : 1;
    const start = performance.now();
    await owner.run(updateAgent, { id: 'caller', level });
    const { connection } = await agent.run(whoami, {});
    if (connection.level !== level) throw new Error('A confirmed change did not show.');
    slowest = Math.max(slowest, performance.now() - start);
  }
  report(`A change shows, slowest of ${CHANGES}`, slowest, 'ms', TARGETS.changeMs);
}

async function measure(url: string, owner: ToolgateClient): Promise<void> {
  const agent = new ToolgateClient({ url, token: AGENT_KEY });
  const mcp = `${url}/mcp`;
  const list = (): Promise<Buffer> => request(mcp, { method: 'tools/list' });
  const call = (name: string, args: object): Promise<Buffer> =>
    request(mcp, { method: 'tools/call', params: { name, arguments: args } });

  console.log(`The median of ${REQUESTS} requests in a row`);
  await time('tools/list in search mode', list, 'core_tool_call');
  const tokens = getEncoding('o200k_base').encode(String(await list())).length;
  report('Its size', tokens, 'tokens', TARGETS.tokens);
  await time(
    'Search',
    () => call('core_tool_search', { query: 'list the newest invoices' }),
    '__list_invoice',
  );
  await time('The self-check', () => call('core_agent_whoami', {}), 'next_cursor');
  await timeChanges(owner, agent);
  await owner.run(updateWorkspace, { max_listed_tools: 10_000 });
  await time('tools/list in full', list, 'app9__');
  await time('GET /v1/tools', () => request(`${url}/v1/tools`), 'app9__');
  console.log(`The agent had ${(await agent.run(listTools, {})).items.length} tools.`);
}

await runAndCleanUp(async (folder) => {
  const server = await startHttpToolServer({ generation: 'modern' });
  server.setTools(madeUpTools(Math.ceil(TOOLS / APPS) - SCRIPTED_TOOLS));
  const ids = Array.from({ length: APPS }, (_, index) => `app${index}`);
  const { url } = await startToolgate(
    folder,
    Object.fromEntries(ids.map((id) => [id, server.url])),
  );
  const owner = new ToolgateClient({ url, token: OWNER_TOKEN });
  for (const id of ids) await owner.run(updateTool, { id, upstream_name: '*', enabled: true });
  await owner.run(updateTool, { id: 'bench', upstream_name: 'echo', enabled: false });
  await owner.run(updateTool, { id: 'bench', upstream_name: 'save', enabled: false });
  await measure(url, owner);
});
