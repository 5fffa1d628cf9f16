import type { Knowledge } from '@toolgate/catalogue';
import { asJsonObject } from '@toolgate/contracts/json';
import type { ToolDefinition } from './definition';

/**
 * Narrows a tool's schema to what the catalogue allows. Agents are shown this schema and policy
 * checks it, so a call that goes beyond it is refused and no argument is ever altered.
 */
export function narrow(
  definition: ToolDefinition,
  { pinned = {}, withheld = [] }: Knowledge,
): ToolDefinition {
  if (Object.keys(pinned).length + withheld.length === 0) return definition;
  const { inputSchema } = definition;
  const properties = new Map(Object.entries(asJsonObject(inputSchema.properties)));
  const required = new Set<unknown>(
    Array.isArray(inputSchema.required) ? inputSchema.required : [],
  );

  for (const name of withheld) {
    properties.delete(name);
    required.delete(name);
  }
  for (const [name, value] of Object.entries(pinned)) {
    if (!properties.has(name)) continue;
    // Leaving it out is safe only where the server then does the same.
    if (asJsonObject(properties.get(name)).default !== value) required.add(name);
    const description = `Only ${value} is allowed here. Propose any other with a separate call.`;
    properties.set(name, { type: 'string', enum: [value], description });
  }
  const narrowed = {
    ...inputSchema,
    properties: Object.fromEntries(properties),
    required: [...required],
    additionalProperties: false,
  };
  return { ...definition, inputSchema: narrowed };
}
