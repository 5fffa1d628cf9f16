import { isJsonObject } from '@toolgate/contracts/json';

/** Their members are named by the schema's author, and so are not keywords. */
const BY_NAME = new Set(['properties', 'patternProperties', '$defs', 'definitions']);
const DATA = new Set(['const', 'default', 'enum', 'examples']);

/**
 * A server's `x-mcp-header` asks its clients to repeat an argument in a header. The connector does
 * that from the checked arguments, so Toolgate's own clients are not asked to.
 */
export function withoutHeaderAnnotations(schema: unknown, isByName: boolean = false): unknown {
  if (Array.isArray(schema)) return schema.map((item) => withoutHeaderAnnotations(item));
  if (!isJsonObject(schema)) return schema;
  const members = Object.entries(schema).flatMap(([key, value]) => {
    if (isByName) return [[key, withoutHeaderAnnotations(value)]];
    if (key === 'x-mcp-header') return [];
    return [[key, DATA.has(key) ? value : withoutHeaderAnnotations(value, BY_NAME.has(key))]];
  });
  return Object.fromEntries(members);
}
