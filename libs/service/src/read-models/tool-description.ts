import type { Tool } from '@toolgate/contracts/connector';
import { isJsonObject, parseExact, type JsonObject } from '@toolgate/contracts/json';
import type { OfferedTool } from '@toolgate/contracts/policy';
import { perRecord } from './per-record';

type Description = Pick<OfferedTool, 'title' | 'description' | 'input_schema' | 'output_schema'>;

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

/** Services in one process share it, so nobody may change it. */
export const definitionOf = perRecord(
  (tool: Tool) => parseExact(tool.definition_json) as JsonObject,
);

/** What the server itself says of a tool. */
export const descriptionOf = perRecord((tool: Tool): Description => {
  const { title, description, inputSchema, outputSchema } = definitionOf(tool);
  return {
    title: textOf(title),
    description: textOf(description) ?? '',
    input_schema: inputSchema as JsonObject,
    output_schema: isJsonObject(outputSchema) ? outputSchema : undefined,
  };
});
