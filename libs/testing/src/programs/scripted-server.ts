// The scripted tools over stdio. CALL_LOG names a file that gets one JSON line for each call,
// TOOLS_FILE a JSON array of further definitions, and MODERN_ONLY turns `initialize` away.
import { appendFileSync, readFileSync, writeSync } from 'node:fs';
import type { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { JsonObject } from '@toolgate/contracts/json';
import { createScriptedServer, type ScriptedHost } from '../scripted-tools';

const TOOLS_POLL_MS = 50;
const { CALL_LOG, TOOLS_FILE, MODERN_ONLY } = process.env;

let server: Server | undefined;
let extraTools: JsonObject[] = [];

/** Whether the file has changed. One that is missing or half written changes nothing. */
function readToolsFile(path: string): boolean {
  try {
    const before = JSON.stringify(extraTools);
    extraTools = JSON.parse(readFileSync(path, 'utf8')) as JsonObject[];
    return JSON.stringify(extraTools) !== before;
  } catch {
    return false;
  }
}

const host: ScriptedHost = {
  extraTools: () => extraTools,
  record(call) {
    if (CALL_LOG) appendFileSync(CALL_LOG, `${JSON.stringify(call)}\n`);
  },
  crash() {
    writeSync(process.stderr.fd, 'Crashing as asked.\n');
    process.exit(1);
  },
  printJunk() {
    process.stdout.write('Not a message\n{"half":\n[1, 2]\nnull\n\nno line end');
  },
};

if (TOOLS_FILE) {
  readToolsFile(TOOLS_FILE);
  setInterval(() => {
    if (readToolsFile(TOOLS_FILE)) server?.sendToolListChanged().catch(() => undefined);
  }, TOOLS_POLL_MS);
}

serveStdio(() => (server = createScriptedServer(host)), {
  legacy: MODERN_ONLY ? 'reject' : 'serve',
});
process.stdin.on('end', () => process.exit(0));
