import { ExactNumber, isJsonObject, parseExact } from '@toolgate/contracts/json';
import type { ToolDefinition, UpstreamCall } from '../../../adapter';
import type { Draft } from '../wire';
import { headerAnnotationsIn, type HeaderAnnotation } from './header-annotations';

const SAFE_VALUE = /^[!-~]([\t -~]*[!-~])?$/;
const ENCODED_VALUE = /^=\?base64\?.*\?=$/;

const mirroredArgumentsByTool = new WeakMap<ToolDefinition, HeaderAnnotation[]>();

/** The 2026 generation repeats parts of the body in headers, for proxies to route by. */
export function mirroredHeaders({ method, call }: Draft): Record<string, string> {
  if (method === undefined) return {};
  if (call === undefined) return { 'mcp-method': method };
  return {
    'mcp-method': method,
    'mcp-name': encode(call.definition.name),
    ...argumentHeaders(call),
  };
}

function argumentHeaders({ definition, argumentsJson }: UpstreamCall): Record<string, string> {
  let mirrored = mirroredArgumentsByTool.get(definition);
  if (mirrored === undefined) {
    mirrored = headerAnnotationsIn(definition.inputSchema).filter(({ header }) => header !== '');
    mirroredArgumentsByTool.set(definition, mirrored);
  }
  if (mirrored.length === 0) return {};

  const values = parseExact(argumentsJson);
  const headers: Record<string, string> = {};
  for (const { header, path } of mirrored) {
    const text = textOf(path.reduce((at, key) => (isJsonObject(at) ? at[key] : undefined), values));
    if (text !== undefined) headers[header] = encode(text);
  }
  return headers;
}

function textOf(value: unknown): string | undefined {
  if (value instanceof ExactNumber) return value.digits;
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

function encode(text: string): string {
  if (SAFE_VALUE.test(text) && !ENCODED_VALUE.test(text)) return text;
  return `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
