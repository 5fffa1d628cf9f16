import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { createMcpHandler, type Server, type Transport } from '@modelcontextprotocol/server';

interface Generation {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  toolsChanged(): void;
  forgetSessions(): void;
  countSessions(): number;
}

type CreateServer = () => Server;
type Sessions<T> = Map<unknown, { server: Server; transport: T }>;

function modern(createTools: CreateServer): Generation {
  const handler = createMcpHandler(createTools, { legacy: 'reject' });
  return {
    handle: toNodeHandler(handler),
    toolsChanged: () => handler.notify.toolsChanged(),
    forgetSessions: () => undefined,
    countSessions: () => 0,
  };
}

function legacy(createTools: CreateServer): Generation {
  const sessions: Sessions<NodeStreamableHTTPServerTransport> = new Map();
  return withSessions(sessions, async (request, response) => {
    const sessionId = request.headers['mcp-session-id'];
    if (sessionId !== undefined) {
      const session = sessions.get(sessionId);
      if (!session) return void response.writeHead(404).end();
      return session.transport.handleRequest(request, response);
    }
    const server = createTools();
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { server, transport }),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
}

function sse(createTools: CreateServer): Generation {
  const sessions: Sessions<SSEServerTransport> = new Map();
  return withSessions(sessions, async (request, response) => {
    if (request.method === 'GET') {
      const server = createTools();
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, { server, transport });
      response.on('close', () => sessions.delete(transport.sessionId));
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
    countSessions: () => sessions.size,
  };
}

/** Each of MCP's ways to serve tools over HTTP. */
export const GENERATIONS = { legacy, modern, sse };
