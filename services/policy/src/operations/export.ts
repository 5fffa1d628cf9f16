import { exportPart, exportToolDefinitions } from '@toolgate/contracts/config';
import { CONNECTIONS, TOOLS } from '@toolgate/contracts/connector';
import { CONNECTION_POLICIES, TOOL_SETTINGS, type ToolSetting } from '@toolgate/contracts/policy';
import { addTo } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';

export function serveExport({ models, serve }: ServiceContext): void {
  // Answers with each connection's policy and whitelist, by its id.
  serve(exportPart.policy, (_input, { workspace }) => {
    const whitelists = new Map<string, [string, ToolSetting][]>();
    for (const [id, setting] of models.list(TOOL_SETTINGS, workspace)) {
      const [connection = '', ...name] = id.split('/');
      addTo(whitelists, connection, [name.join('/'), setting]);
    }
    const entries = [...models.list(CONNECTIONS, workspace).keys()].map((id) => {
      const tools = whitelists.get(id)?.sort(([left], [right]) => (left < right ? -1 : 1));
      const policy = models.get(CONNECTION_POLICIES, workspace, id);
      return [id, { ...policy, tools: tools && Object.fromEntries(tools) }];
    });
    return Object.fromEntries(entries);
  });

  serve(exportToolDefinitions, (_input, { workspace }) => {
    const tools = [...models.list(TOOLS, workspace).values()].filter(
      ({ connection }) => models.get(CONNECTIONS, workspace, connection)?.personal_to === undefined,
    );
    return { tools: tools.sort((left, right) => (left.name < right.name ? -1 : 1)) };
  });
}
