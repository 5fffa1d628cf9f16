import type { EndpointAddress, PaidEndpoint } from '@toolgate/contracts/billing';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import type { ToolDefinition } from '../../adapter';
import type { Inspection } from './api';

const PARTS = ['body', 'queryParams', 'pathParams'];

const PAID_NOTICE =
  'Each call costs money. Ask core_quote for the price first, and core_runs_list for results ' +
  'that you already paid for.';

/** A part's references start from its own root, which is no longer the schema's. */
function nestedAt(value: unknown, root: string): unknown {
  if (Array.isArray(value)) return value.map((item) => nestedAt(item, root));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    const isLocal = key === '$ref' && typeof item === 'string' && /^#(\/|$)/.test(item);
    return [key, isLocal ? root + item.slice(1) : nestedAt(item, root)];
  });
  return Object.fromEntries(entries);
}

function inputSchemaOf(input: Inspection['input']): JsonObject {
  const properties: JsonObject = {};
  const required: string[] = [];
  let dialect: unknown;
  for (const part of PARTS) {
    const given = input?.[part];
    if (!isJsonObject(given)) continue;
    const { $schema, $id, ...schema } = given;
    dialect ??= $schema;
    properties[part] = nestedAt(schema, `#/properties/${part}`);
    if (Array.isArray(schema.required) && schema.required.length > 0) required.push(part);
  }
  return { $schema: dialect, type: 'object', properties, required, additionalProperties: false };
}

/** It leaves out the price, which may change without the tool being held for review. */
export function definitionOf(
  { id, provider, endpoint }: PaidEndpoint,
  { description, input }: Inspection,
): ToolDefinition {
  return {
    name: id,
    description: `${description}\n\n${PAID_NOTICE}`.trim(),
    inputSchema: inputSchemaOf(input),
    monid: { provider, endpoint },
  };
}

export function addressIn(definition: ToolDefinition): EndpointAddress {
  return definition.monid as EndpointAddress;
}

export function isSameEndpoint(left: EndpointAddress, right: EndpointAddress | undefined): boolean {
  return left.provider === right?.provider && left.endpoint === right.endpoint;
}
