import type { Connection, Tool } from '@toolgate/contracts/connector';
import { parseExact } from '@toolgate/contracts/json';
import { withSending } from './classify';
import type { ToolDefinition } from './definition';
import { emailKindOf, isMailServer } from './email';

/** A connection's tools, with an e-mail kind for those that only the rest of the server shows to send one. */
export function withEmailKinds(connection: Connection, tools: Tool[]): Tool[] {
  const definitions = tools.map((tool) => parseExact(tool.definition_json) as ToolDefinition);
  const isOnMailServer = isMailServer(connection, definitions);
  return tools.map((tool, index) => {
    if (tool.permission === 'read' || tool.email_kind !== undefined) return tool;
    const kind = emailKindOf(definitions[index] as ToolDefinition, isOnMailServer);
    return kind ? { ...tool, risks: withSending(tool.risks), email_kind: kind } : tool;
  });
}
