import { coreDefinitions } from '@toolgate/contracts/api';
import { listCompactTools } from '@toolgate/contracts/guide-generator';
import type { JsonObject } from '@toolgate/contracts/json';
import type { OfferedTool } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { ToolLists } from '../tool-lists';
import { withoutHeaderAnnotations } from './header-annotations';

/** The hints are Toolgate's own findings, not the server's claims. */
function toDefinition(tool: OfferedTool): JsonObject {
  const { name, title, description, input_schema, output_schema, permission, risks } = tool;
  return {
    name,
    title,
    description,
    // Clients drop the whole list over one schema that is not of an object.
    inputSchema: withoutHeaderAnnotations({ ...input_schema, type: 'object' }),
    outputSchema: output_schema?.type === 'object' ? output_schema : undefined,
    annotations: {
      readOnlyHint: permission === 'read' && tool.saves_with === undefined,
      destructiveHint: risks.includes('destructive'),
    },
  };
}

/** What `tools/list` answers. In search mode it is Toolgate's own tools alone. */
export class McpToolList {
  private readonly lists: ToolLists;
  private readonly core = { beside: coreDefinitions(false), alone: coreDefinitions(true) };

  constructor(private readonly context: ServiceContext) {
    this.lists = new ToolLists(context.models);
  }

  /** The JSON array of the agent's tools. */
  toolsOf(caller: Caller): Promise<Buffer> {
    return this.lists.get(caller, 'mcp', async () => {
      const { is_search_mode, items } = await this.context.ask(listCompactTools, caller, {});
      return is_search_mode ? this.core.alone : [...items.map(toDefinition), ...this.core.beside];
    });
  }

  /** The whole JSON-RPC reply, made without parsing a list that may be megabytes. */
  async replyTo(caller: Caller, id: string | number, isModern: boolean): Promise<Buffer> {
    const tools = await this.toolsOf(caller);
    const modern = isModern ? '"resultType":"complete","ttlMs":0,"cacheScope":"private",' : '';
    const head = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{${modern}"tools":`;
    return Buffer.concat([Buffer.from(head), tools, Buffer.from('}}')]);
  }
}
