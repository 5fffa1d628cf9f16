import type { Socket } from 'node:net';
import type { Reply } from './reply-parser';

/** How to ask one door for an echo, and how to tell that it gave one. */
export interface Dialect {
  port: number;
  /** Prepares a connection, and gives the address of its replies. */
  open?(socket: Socket): Promise<string>;
  request(id: number, text: string, replyTo?: string): string;
  /** For replies that are not HTTP. */
  parse?(wire: string): Reply | undefined;
  isEcho(reply: Reply, id: number, text: string): boolean;
}

export interface Door {
  port: number;
  tool: string;
  headers: Record<string, string>;
}

interface Answer {
  id?: unknown;
  status?: unknown;
  result?: { isError?: boolean; content?: { text?: string }[] };
}

export const LEGACY_VERSION = '2025-11-25';
const MODERN_VERSION = '2026-07-28';

export const JSON_HEADERS = {
  'Content-Type': 'application/json',
  Accept: 'application/json, text/event-stream',
};

/** Builds the unchanging part of a request once. Bodies are ASCII, so characters are bytes. */
function poster(door: Door, path: string, headers: object = {}): (body: string) => string {
  const all = { Host: `127.0.0.1:${door.port}`, ...JSON_HEADERS, ...door.headers, ...headers };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  const head = `POST ${path} HTTP/1.1\r\n${lines.join('')}`;
  return (body) => `${head}Content-Length: ${body.length}\r\n\r\n${body}`;
}

function answerThatEchoes(reply: Reply, text: string): Answer | undefined {
  if (reply.status !== 200) return undefined;
  const answer = JSON.parse(reply.body) as Answer;
  return !answer.result?.isError && answer.result?.content?.[0]?.text === text ? answer : undefined;
}

function mcp(door: Door, headers: object, _meta?: object): Dialect {
  const post = poster(door, '/mcp', headers);
  return {
    port: door.port,
    request(id, text) {
      const params = { name: door.tool, arguments: { text }, _meta };
      return post(JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params }));
    },
    isEcho: (reply, id, text) => answerThatEchoes(reply, text)?.id === id,
  };
}

export function legacyMcp(door: Door): Dialect {
  return mcp(door, { 'MCP-Protocol-Version': LEGACY_VERSION });
}

export function modernMcp(door: Door): Dialect {
  return mcp(
    door,
    { 'MCP-Protocol-Version': MODERN_VERSION, 'Mcp-Method': 'tools/call', 'Mcp-Name': door.tool },
    {
      'io.modelcontextprotocol/protocolVersion': MODERN_VERSION,
      'io.modelcontextprotocol/clientCapabilities': {},
    },
  );
}

export function rest(door: Door): Dialect {
  const post = poster(door, '/v1/calls');
  return {
    port: door.port,
    request: (_id, text) => post(JSON.stringify({ tool: door.tool, arguments: { text } })),
    isEcho: (reply, _id, text) => answerThatEchoes(reply, text)?.status === 'succeeded',
  };
}
