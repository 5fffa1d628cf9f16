import { parseInput } from '@toolgate/contracts/errors';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';
import type { Classification, ToolDefinition } from '../tool/definition';
import { answerWithin, jsonResult, rejected } from './answers';
import { messageOf } from './failure';
import type { CallScope, Upstream, UpstreamCall } from './upstream';

export const READS: Classification = { permission: 'read', risks: [] };
export const ADDS: Classification = { permission: 'write', risks: [] };
export const SENDS: Classification = { permission: 'write', risks: ['sends'] };
export const OVERWRITES: Classification = { permission: 'write', risks: ['destructive'] };

export interface FixedTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  classification: Classification;
  /** Returns the result as a JSON value, or throws a `CallFailure`. Hand `call` to each request. */
  run(input: z.output<Input>, call: UpstreamCall & CallScope): Promise<unknown>;
}

export function fixedTool<Input extends z.ZodObject>(tool: FixedTool<Input>): FixedTool {
  return tool;
}

function definitionOf({ name, description, input, classification }: FixedTool): ToolDefinition {
  const inputSchema = z.toJSONSchema(input, { io: 'input' }) as JsonObject;
  const annotations = { readOnlyHint: classification.permission === 'read' };
  return { name, description, inputSchema, annotations };
}

function inputOf(tool: FixedTool, argumentsJson: string): JsonObject {
  try {
    return parseInput(tool.input, parseExact(argumentsJson));
  } catch (error) {
    throw rejected(messageOf(error));
  }
}

/** `check` runs before each listing. If it throws, the connection has failed, with that message. */
export function fixedUpstream(tools: FixedTool[], check?: () => Promise<unknown>): Upstream {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return {
    async listTools() {
      await check?.();
      return tools.map(definitionOf);
    },
    classify: ({ name }) => byName.get(name)?.classification,
    call: (call) =>
      answerWithin(call, async (scope) => {
        const tool = byName.get(call.definition.name);
        if (tool === undefined) throw rejected('There is no such tool.');
        return jsonResult(await tool.run(inputOf(tool, call.argumentsJson.toString()), scope));
      }),
    close: () => Promise.resolve(),
  };
}
