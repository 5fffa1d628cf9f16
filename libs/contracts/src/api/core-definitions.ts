import { z } from 'zod';
import { CORE_TOOLS, type CoreTool } from './core-tools';
import type { JsonObject } from '../json/json';

/** At this length, the tool list of search mode is still under 2,000 tokens. */
const MAX_SEARCH_MODE_LENGTH = 8000;

/** They cost tokens in every conversation, and tell a model nothing that a refusal would not. */
const LEFT_OUT = ['pattern', 'minLength', 'additionalProperties'];

export function coreInputSchema({ input }: CoreTool): JsonObject {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      for (const key of LEFT_OUT) {
        // Some clients read an object without this as one that takes no keys.
        if (jsonSchema[key] !== true) Reflect.deleteProperty(jsonSchema, key);
      }
    },
  });
  return schema;
}

function toDefinition([name, tool]: [string, CoreTool]): JsonObject {
  const hints = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
  const ownHints =
    tool.permission === 'read' ? { readOnlyHint: true, openWorldHint: false } : hints;
  return {
    name,
    description: tool.description,
    inputSchema: coreInputSchema(tool),
    // Without hints a client assumes the worst, which is right for a tool that stands for any.
    annotations: tool.standsForOthers ? undefined : ownHints,
  };
}

/** Toolgate's own tools, as an MCP client is sent them. */
export function coreDefinitions(isSearchMode: boolean): JsonObject[] {
  const definitions = Object.entries<CoreTool>(CORE_TOOLS)
    .filter(([, { standsForOthers }]) => isSearchMode || !standsForOthers)
    .map(toDefinition);
  if (JSON.stringify(definitions).length > MAX_SEARCH_MODE_LENGTH) {
    throw new Error('The core tools have outgrown search mode. Shorten their definitions.');
  }
  return definitions;
}
