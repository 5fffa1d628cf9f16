import { asJsonObject, isJsonObject } from '@toolgate/contracts/json';

const MARK = 'x-mcp-header';
const HEADER_NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
const PLAIN_TYPES = new Set<unknown>(['string', 'integer', 'boolean']);

/** An argument that its schema marks to be repeated in a header. */
export interface HeaderMark {
  header: string;
  path: string[];
  isValid: boolean;
}

export function headerMarksIn(schema: unknown, path: string[] = []): HeaderMark[] {
  if (!isJsonObject(schema)) return [];
  const { [MARK]: name, type, properties } = schema;
  const inner = Object.entries(asJsonObject(properties)).flatMap(([key, each]) =>
    headerMarksIn(each, [...path, key]),
  );
  if (name === undefined) return inner;
  const isNamed = typeof name === 'string' && HEADER_NAME.test(name);
  const header = isNamed ? `mcp-param-${name.toLowerCase()}` : '';
  return [{ header, path, isValid: isNamed && path.length > 0 && PLAIN_TYPES.has(type) }, ...inner];
}

/** The protocol has a client leave out such a tool, since its headers could not match its body. */
export function hasFaultyHeaderMarks(schema: unknown): boolean {
  const marks = headerMarksIn(schema);
  const headers = new Set(marks.map(({ header }) => header));
  return headers.size < marks.length || marks.some(({ isValid }) => !isValid);
}
