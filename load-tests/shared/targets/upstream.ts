import type { IncomingMessage, ServerResponse } from 'node:http';
import { LEGACY_VERSION } from '../generator/dialects';
import { serveOnLoopback } from './loopback-server';
import { connectionOf, isWrite, upstreamName, WRITE_EVERY } from './tool-names';

interface Request {
  id?: string | number;
  method?: string;
  params: { name: string; arguments: { text: string } };
}

const GREETING = {
  protocolVersion: LEGACY_VERSION,
  capabilities: { tools: {} },
  serverInfo: { name: 'load', version: '1.0.0' },
};

/** No two schemas are alike, so none can stand in for another. */
function definitionOf(index: number): object {
  const text = { type: 'string', maxLength: 1_000_000 + index, description: 'What to say back.' };
  return {
    name: upstreamName(index),
    description: `Works on ledger ${index}, and answers with the text that it was given.`,
    inputSchema: { type: 'object', properties: { text }, required: ['text'] },
    annotations: { readOnlyHint: !isWrite(index), destructiveHint: false, openWorldHint: false },
  };
}

/** The MCP servers behind a workspace under load, at `/<connection>`. It counts what reaches it. */
export class Upstream {
  url = '';
  calls = 0;
  /** How often each change came, by its text up to the first full stop. */
  readonly changes = new Map<string, number>();
  private hung?: (() => void)[];

  constructor(private readonly tools: number) {}

  async listen(): Promise<this> {
    this.url = await serveOnLoopback((request, response) => this.serve(request, response));
    return this;
  }

  get repeatedChanges(): number {
    return [...this.changes.values()].filter((times) => times > 1).length;
  }

  /** From now until `recover`, the connection `hanging` takes calls and answers none. */
  hang(): void {
    this.hung ??= [];
  }

  recover(): void {
    this.hung?.forEach((answer) => answer());
    this.hung = undefined;
  }

  private serve(request: IncomingMessage, response: ServerResponse): void {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const connection = request.url?.slice(1) ?? '';
    let body = '';
    request.setEncoding('utf8').on('data', (chunk) => (body += chunk));
    request.on('end', () => {
      const message = JSON.parse(body) as Request;
      if (message.id === undefined) return void response.writeHead(202).end();
      const reply = { jsonrpc: '2.0', id: message.id, ...this.answer(connection, message) };
      const send = (): void =>
        void response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
      if (this.hung && connection === 'hanging') this.hung.push(send);
      else send();
    });
  }

  private answer(connection: string, { method, params }: Request): object {
    if (method === 'tools/call') return { result: this.call(params) };
    if (method === 'tools/list') return { result: { tools: this.toolsOf(connection) } };
    if (method === 'initialize') return { result: GREETING };
    if (method === 'ping') return { result: {} };
    return { error: { code: -32601, message: 'Method not found' } };
  }

  private call({ name, arguments: { text } }: Request['params']): object {
    this.calls += 1;
    if (name.startsWith('save')) {
      // A copy, since a slice of a string keeps the whole of it in memory.
      const change = Buffer.from(text.slice(0, text.indexOf('.') + 1)).toString();
      this.changes.set(change, (this.changes.get(change) ?? 0) + 1);
    }
    return { content: [{ type: 'text', text }] };
  }

  private toolsOf(connection: string): object[] {
    const all = [...Array(this.tools).keys()];
    const own = connection.startsWith('app')
      ? all.filter((index) => connectionOf(index) === connection)
      : all.slice(0, WRITE_EVERY);
    return own.map(definitionOf);
  }
}
