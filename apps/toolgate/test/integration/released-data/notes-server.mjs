#!/usr/bin/env node
// The MCP server inside each sample. It needs no package, and a sample keeps its own copy, so its
// tools stay those that the sample's owner accepted. It starts only with the vault's secret.
const { appendFileSync } = process.getBuiltinModule('node:fs');
const { createInterface } = process.getBuiltinModule('node:readline');

if (process.env.NOTES_KEY !== 'the secret in the vault') process.exit(1);

const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
const tools = [
  { name: 'get_note', inputSchema, annotations: { readOnlyHint: true } },
  { name: 'save_note', inputSchema, annotations: { readOnlyHint: false, destructiveHint: false } },
];

const METHODS = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call'({ arguments: { text } }) {
    appendFileSync(`${process.argv[1]}.log`, `${text}\n`);
    return { content: [{ type: 'text', text }] };
  },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
