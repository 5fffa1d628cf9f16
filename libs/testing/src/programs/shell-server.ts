// A stdio server with one tool, `run`, which shows what a command is able to do where it runs.
import { exec } from 'node:child_process';
import { createInterface } from 'node:readline';

const RUN = {
  name: 'run',
  inputSchema: { type: 'object', properties: { script: { type: 'string' } } },
};

function reply(id: unknown, result: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`);
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === 'initialize') {
    const serverInfo = { name: 'shell', version: '1' };
    reply(id, { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
  } else if (method === 'tools/call') {
    exec(params.arguments.script, (error, output, complaints) =>
      reply(id, { content: [], structuredContent: { ok: error === null, output, complaints } }),
    );
  } else {
    reply(id, method === 'tools/list' ? { tools: [RUN] } : {});
  }
});

// As some servers do, it outlasts the end of its input, and SIGTERM.
if (process.argv.includes('--stubborn')) {
  process.on('SIGTERM', () => undefined);
  setInterval(() => undefined, 1000);
}
