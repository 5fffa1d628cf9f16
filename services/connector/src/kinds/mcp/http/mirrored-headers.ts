import { asJsonObject, ExactNumber, isJsonObject, parseExact } from '@toolgate/contracts/json';
import { perRecord } from '@toolgate/service';
import type { ToolDefinition, UpstreamCall } from '../../../adapter';
import type { Draft } from '../wire';

const SAFE_VALUE = /^[!-~]([\t -~]*[!-~])?$/;
const ENCODED_VALUE = /^=\?base64\?.*\?=$/;

const KEYWORD = 'x-mcp-header';
const HEADER_NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
const PLAIN_TYPES = new Set<unknown>(['string', 'integer', 'boolean']);

/** An argument that its schema marks to be repeated in a header. */
interface HeaderAnnotation {
  header: string;
  path: string[];
  isValid: boolean;
}

function headerAnnotationsIn(schema: unknown, path: string[] = []): HeaderAnnotation[] {
  if (!isJsonObject(schema)) return [];
  const { [KEYWORD]: name, type, properties } = schema;
  const inner = Object.entries(asJsonObject(properties)).flatMap(([key, each]) =>
    headerAnnotationsIn(each, [...path, key]),
  );
  if (name === undefined) return inner;
  const isNamed = typeof name === 'string' && HEADER_NAME.test(name);
  const header = isNamed ? `mcp-param-${name.toLowerCase()}` : '';
  return [{ header, path, isValid: isNamed && path.length > 0 && PLAIN_TYPES.has(type) }, ...inner];
}

/** The protocol has a client leave out such a tool, since its headers could not match its body. */
export function hasFaultyHeaderAnnotations(schema: unknown): boolean {
  const annotations = headerAnnotationsIn(schema);
  const headers = new Set(annotations.map(({ header }) => header));
  return headers.size < annotations.length || annotations.some(({ isValid }) => !isValid);
}

const mirroredArgumentsOf = perRecord(({ inputSchema }: ToolDefinition) =>
  headerAnnotationsIn(inputSchema).filter(({ header }) => header !== ''),
);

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
  const mirrored = mirroredArgumentsOf(definition);
  if (mirrored.length === 0) return {};

  const values = parseExact(argumentsJson.toString());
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
