import type { IncomingHttpHeaders } from 'node:http';
import {
  CLIENT_CAPABILITIES_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { isJsonObject } from '@toolgate/contracts/json';
import { AnyObject } from '@toolgate/contracts/primitives';
import { z } from 'zod';
import type { ToolCall } from './tools';

const MODERN_VERSION = '2026-07-28';

const RpcRequest = z.object({ jsonrpc: z.literal('2.0'), id: z.union([z.string(), z.int()]) });

const ToolCallMessage = z.compile(
  RpcRequest.extend({
    method: z.literal('tools/call'),
    params: z.object({
      name: z.string(),
      arguments: AnyObject.optional(),
      _meta: AnyObject.optional(),
    }),
  }),
);

const ToolListMessage = RpcRequest.extend({
  method: z.literal('tools/list'),
  params: z.strictObject({ _meta: AnyObject.optional() }).default({}),
});

const ModernRequest = RpcRequest.extend({
  method: z.string(),
  params: z.looseObject({ _meta: AnyObject }),
});
export type ModernRequest = z.infer<typeof ModernRequest>;

interface Message {
  method: string;
  params: Partial<ToolCall>;
}

export interface PlainCall {
  id: string | number;
  params: ToolCall;
  isModern: boolean;
}

export function isModern(headers: IncomingHttpHeaders): boolean {
  return headers['mcp-protocol-version'] === MODERN_VERSION;
}

function isWellFormedModern({ method, params }: Message, headers: IncomingHttpHeaders): boolean {
  const { _meta } = params;
  return (
    _meta?.[PROTOCOL_VERSION_META_KEY] === MODERN_VERSION &&
    isJsonObject(_meta[CLIENT_CAPABILITIES_META_KEY]) &&
    headers['mcp-method'] === method
  );
}

function isWellFormedLegacy({ params: { _meta } }: Message, version: unknown): boolean {
  const isKnown = version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version as string);
  return isKnown && _meta?.[PROTOCOL_VERSION_META_KEY] === undefined;
}

/** Nothing, unless the message and its headers are well-formed for one generation. */
function generationOf(
  message: Message,
  headers: IncomingHttpHeaders,
): 'modern' | 'legacy' | undefined {
  const version = headers['mcp-protocol-version'];
  if (version === MODERN_VERSION) {
    const isNamed = headers['mcp-name'] === message.params.name;
    return isNamed && isWellFormedModern(message, headers) ? 'modern' : undefined;
  }
  return isWellFormedLegacy(message, version) ? 'legacy' : undefined;
}

/**
 * Recognises a well-formed `tools/call`, which can do without the server that the SDK builds for
 * each request. Everything else, and so every protocol error, is left to the SDK.
 */
export function asPlainCall(body: unknown, headers: IncomingHttpHeaders): PlainCall | undefined {
  if (!isJsonObject(body) || body.method !== 'tools/call') return undefined;
  const { data } = ToolCallMessage.safeParse(body);
  const generation = data && generationOf(data, headers);
  return generation && { id: data.id, params: data.params, isModern: generation === 'modern' };
}

/** The same for `tools/list`, whose answer the SDK would parse and write again each time. */
export function asPlainList(
  body: unknown,
  headers: IncomingHttpHeaders,
): Omit<PlainCall, 'params'> | undefined {
  const { data } = ToolListMessage.safeParse(body);
  const generation = data && generationOf(data, headers);
  return generation && { id: data.id, isModern: generation === 'modern' };
}

/** Any request of the 2026 generation whose envelope and headers agree, apart from `Mcp-Name`. */
export function asModernRequest(
  body: unknown,
  headers: IncomingHttpHeaders,
): ModernRequest | undefined {
  if (!isModern(headers)) return undefined;
  const { data } = ModernRequest.safeParse(body);
  return data && isWellFormedModern(data, headers) ? data : undefined;
}
