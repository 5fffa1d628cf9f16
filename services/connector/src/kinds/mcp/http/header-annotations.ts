import { asJsonObject, isJsonObject } from '@toolgate/contracts/json';

const KEYWORD = 'x-mcp-header';
const HEADER_NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
const PLAIN_TYPES = new Set<unknown>(['string', 'integer', 'boolean']);

/** An argument that its schema marks to be repeated in a header. */
export interface HeaderAnnotation {
  header: string;
  path: string[];
  isValid: boolean;
}

export function headerAnnotationsIn(schema: unknown, path: string[] = []): HeaderAnnotation[] {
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
