// An MCP server over stdio. Partway through its first long message it makes the file that it was
// given, and reads no further until that file is gone.
import { Buffer } from 'node:buffer';
import { existsSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const [, , deafFile] = process.argv;
const texts = [];
const annotations = { destructiveHint: false };
const tools = [{ name: 'save_note', inputSchema: { type: 'object' }, annotations }];

function resultOf({ method, params }) {
  if (method === 'initialize') {
    const serverInfo = { name: 'deaf', version: '1' };
    return { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo };
  }
  if (method === 'tools/list') return { tools };
  texts.push(params.arguments.text);
  return { content: [], structuredContent: { texts } };
}

const chunk = Buffer.alloc(4096);
let unread = '';
let wasDeaf = false;
for (let bytes; (bytes = readSync(0, chunk)) > 0;) {
  const lines = (unread + chunk.toString('latin1', 0, bytes)).split('\n');
  unread = lines.pop();
  for (const { id, ...request } of lines.map((line) => JSON.parse(line))) {
    if (id === undefined) continue;
    writeSync(1, `${JSON.stringify({ jsonrpc: '2.0', id, result: resultOf(request) })}\n`);
  }
  if (wasDeaf || unread.length < chunk.length) continue;
  wasDeaf = true;
  writeFileSync(deafFile, '');
  while (existsSync(deafFile)) await sleep(20);
}
