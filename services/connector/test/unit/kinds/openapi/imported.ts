import { OpenApiSetup } from '@toolgate/contracts/connector';
import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import type { ToolDefinition } from '../../../../src/adapter';
import { parseDocument } from '../../../../src/kinds/openapi/parse';
import { planOf } from '../../../../src/kinds/openapi/plan';
import { toRequest } from '../../../../src/kinds/openapi/request';
import { importTools } from '../../../../src/kinds/openapi/tools';

export const BASE = 'https://api.shop.example/v1';

export function imported(document: JsonObject | string, setup: JsonObject = { base_url: BASE }) {
  const text =
    typeof document === 'string' ? document : stringifyExact({ openapi: '3.0.3', ...document });
  const parsed = OpenApiSetup.parse({ document: text, ...setup });
  return importTools(parseDocument(Buffer.from(text)), parsed);
}

export async function toolOf(path: string, operation: JsonObject, components: JsonObject = {}) {
  const { tools } = await imported({ paths: { [path]: { post: operation } }, components });
  return tools[0] as ToolDefinition;
}

export function requestOf(tool: ToolDefinition, args: JsonObject | string) {
  const given = typeof args === 'string' ? (parseExact(args) as JsonObject) : args;
  return toRequest(planOf(tool), given, BASE);
}
