import { createServer } from 'node:http';
import type { JsonObject } from '@toolgate/contracts/json';
import { GENERATIONS } from './http-generations';
import { listenOnLoopback } from './loopback';
import { createScriptedServer, type RecordedCall, type ScriptedHost } from './scripted-tools';
import { createStatefulServer } from './stateful-tools';

export interface HttpToolServerOptions {
  /** Streamable HTTP with sessions, that of 2026-07-28 alone, or the HTTP+SSE of 2024. */
  generation: 'legacy' | 'modern' | 'sse';
  port?: number;
  /** Serves the stateful tools in place of the scripted ones. */
  isStateful?: boolean;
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
  /** How many sessions were begun and not ended. */
  countSessions(): number;
  /** Serves these beside, or in place of, the scripted definitions, and tells the clients. */
  setTools(tools: JsonObject[]): void;
  /** Makes every session id unknown, as a restart would. */
  forgetSessions(): void;
  stop(): Promise<void>;
}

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
  const generation = GENERATIONS[options.generation](() =>
    options.isStateful ? createStatefulServer(host).server : createScriptedServer(host),
  );
  const http = createServer((request, response) => {
    const allowed =
      !requiredHeader ||
      request.headers[requiredHeader.name.toLowerCase()] === requiredHeader.value;
    if (allowed) generation.handle(request, response).catch(() => response.destroy());
    else response.writeHead(401).end();
  });
  const origin = await listenOnLoopback(http, options.port);

  return {
    url: `${origin}/mcp`,
    port: Number(new URL(origin).port),
    calls,
    countSessions: () => generation.countSessions(),
    setTools(tools) {
      extraTools = tools;
      generation.toolsChanged();
    },
    forgetSessions: () => generation.forgetSessions(),
    stop: () => new Promise((resolve) => http.close(() => resolve()).closeAllConnections()),
  };
}
