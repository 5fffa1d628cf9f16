import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pino } from 'pino';
import { openMcp } from '../../../../src/kinds/mcp/open';
import { secretRemover } from '../../../../src/redaction/secret-remover';

export const TRACEPARENT = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';

const cleanUps = [];

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function afterTest(cleanUp) {
  cleanUps.push(cleanUp);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'toolgate-upstream-'));
  afterTest(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function until(condition) {
  while (!(await condition())) await delay(10);
}

export function node(args, env = {}) {
  return { command: process.execPath, args, env, cwd: process.cwd() };
}

/** Opens a link that records its events and log lines, and is closed after the test. */
export async function open({ secrets = [], ...target }) {
  const seen = { toolsChanged: 0, broken: [], logs: [] };
  const upstream = await openMcp(
    {
      headers: {},
      hide: secretRemover(secrets).fromText,
      signal: new AbortController().signal,
      connectTimeoutMs: 30_000,
      ...target,
    },
    { toolsChanged: () => seen.toolsChanged++, broken: (detail) => seen.broken.push(detail) },
    pino({ level: 'debug' }, { write: (line) => seen.logs.push(JSON.parse(line)) }),
  );
  afterTest(() => upstream.close());

  const call = (tool, input = {}, timeoutMs = 50_000) =>
    upstream.call({
      definition: typeof tool === 'string' ? { name: tool, inputSchema: {} } : tool,
      argumentsJson:
        typeof input === 'string' || Buffer.isBuffer(input) ? input : JSON.stringify(input),
      traceparent: TRACEPARENT,
      timeoutMs,
    });
  const result = async (tool, input) => {
    const answer = await call(tool, input);
    if (answer.kind !== 'result') throw new Error(JSON.stringify(answer));
    return JSON.parse(answer.resultJson);
  };
  const toolNames = async () => (await upstream.listTools()).map(({ name }) => name);
  return { upstream, seen, call, result, toolNames };
}
