import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { ScriptedHost } from './scripted-tools';

/** Remembers one text for as long as its session or process lasts, as a browser does its page. */
export function createStatefulServer(
  host: Partial<Pick<ScriptedHost, 'crash' | 'record'>> = {},
): McpServer {
  const server = new McpServer({ name: 'stateful', version: '1.0.0' });
  const state = { session: randomUUID(), text: '' };
  const tell = (): CallToolResult => ({
    content: [{ type: 'text', text: JSON.stringify(state) }],
    structuredContent: { ...state },
  });
  const reads = { readOnlyHint: true };

  server.registerTool(
    'get_text',
    { annotations: reads, inputSchema: z.object({ ms: z.int().default(0) }) },
    ({ ms }) => {
      host.record?.({ name: 'get_text', arguments: { ms } });
      return delay(ms, undefined, { ref: false }).then(tell);
    },
  );
  server.registerTool(
    'save_text',
    {
      annotations: { readOnlyHint: false, destructiveHint: false },
      inputSchema: z.object({ text: z.string() }),
    },
    ({ text }) => {
      state.text = text;
      return tell();
    },
  );
  server.registerTool('get_crash', { annotations: reads }, () => {
    host.crash?.();
    return tell();
  });
  return server;
}
