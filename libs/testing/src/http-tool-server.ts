import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { createMcpHandler, type Server, type Transport } from '@modelcontextprotocol/server';
import type { JsonObject } from '@toolgate/contracts';
import { createScriptedServer, type RecordedCall, type ScriptedHost } from './scripted-tools';

export interface HttpToolServerOptions {
  /** Streamable HTTP with sessions, that of 2026-07-28 alone, or the HTTP+SSE of 2024. */
  generation: 'legacy' | 'modern' | 'sse';
  port?: number;
  onCall?(call: RecordedCall): void;
  /** Added to each result. */
  resultFields?: JsonObject;
  /** A request without this header gets 401. */
  requiredHeader?: { name: string; value: string };
}

export interface HttpToolServer {
  url: string;
  port: number;
  calls: RecordedCall[];
  /** Serves these beside, or in place of, the scripted definitions, and tells the clients. */
  setTools(tools: JsonObject[]): void;
  /** Makes every session id unknown, as a restart would. */
  forgetSessions(): void;
  stop(): Promise<void>;
}

interface Generation {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  toolsChanged(): void;
  forgetSessions(): void;
}

type Sessions<T> = Map<unknown, { server: Server; transport: T }>;

/** The scripted tools on a loopback port. A crash drops every connection and goes on listening. */
export async function startHttpToolServer(options: HttpToolServerOptions): Promise<HttpToolServer> {
  const { requiredHeader } = options;
  const calls: RecordedCall[] = [];
  let extraTools: JsonObject[] = [];

  const host: ScriptedHost = {
    extraTools: () => extraTools,
    resultFields: options.resultFields,
    record(call) {
      calls.push(call);
      options.onCall?.(call);
    },
    crash() {
      generation.forgetSessions();
      http.closeAllConnections();
    },
    printJunk: () => undefined,
  };
  const generation = GENERATIONS[options.generation](host);
  const http = createServer((request, response) => {
    const allowed =
      !requiredHeader ||
      request.headers[requiredHeader.name.toLowerCase()] === requiredHeader.value;
    if (allowed) generation.handle(request, response).catch(() => response.destroy());
    else response.writeHead(401).end();
  });
  await once(http.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = http.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}/mcp`,
    port,
    calls,
    setTools(tools) {
      extraTools = tools;
      generation.toolsChanged();
    },
    forgetSessions: () => generation.forgetSessions(),
    async stop() {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await closed;
    },
  };
}

function modern(host: ScriptedHost): Generation {
  const handler = createMcpHandler(() => createScriptedServer(host), { legacy: 'reject' });
  return {
    handle: toNodeHandler(handler),
    toolsChanged: () => handler.notify.toolsChanged(),
    forgetSessions: () => undefined,
  };
}

function legacy(host: ScriptedHost): Generation {
  const sessions: Sessions<NodeStreamableHTTPServerTransport> = new Map();
  return withSessions(sessions, async (request, response) => {
    const sessionId = request.headers['mcp-session-id'];
    if (sessionId !== undefined) {
      const session = sessions.get(sessionId);
      if (!session) return void response.writeHead(404).end();
      return session.transport.handleRequest(request, response);
    }
    const server = createScriptedServer(host);
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { server, transport }),
    });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
}

function sse(host: ScriptedHost): Generation {
  const sessions: Sessions<SSEServerTransport> = new Map();
  return withSessions(sessions, async (request, response) => {
    if (request.method === 'GET') {
      const server = createScriptedServer(host);
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, { server, transport });
      return server.connect(transport as Transport);
    }
    const { searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    const session = sessions.get(searchParams.get('sessionId'));
    if (!session) return void response.writeHead(404).end();
    await session.transport.handlePostMessage(request, response);
  });
}

function withSessions<T>(sessions: Sessions<T>, handle: Generation['handle']): Generation {
  return {
    handle,
    toolsChanged() {
      for (const { server } of sessions.values()) {
        server.sendToolListChanged().catch(() => undefined);
      }
    },
    forgetSessions: () => sessions.clear(),
  };
}

const GENERATIONS = { legacy, modern, sse };
