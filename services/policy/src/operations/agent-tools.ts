import { CORE_TOOLS } from '@toolgate/contracts/api';
import { isOthers } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { listAgentTools, listTeams, listTools, type OfferedTool } from '@toolgate/contracts/policy';
import { AGENTS, TEAMS } from '@toolgate/contracts/workspace';
import { descriptionOf, type ServiceContext } from '@toolgate/service';
import { routeTo } from '../decision/access';
import type { KnownSituation } from '../decision/situation';
import { savesWith } from '../decision/this-call';
import { reachOf } from '../rulebook/reach';
import type { Rulebook } from '../rulebook/rulebook';

const byName = ({ name }: { name: string }): string => name;

function toOfferedTool({ tool: governed }: KnownSituation): OfferedTool {
  const { tool, permission, risks } = governed;
  const { name, connection, upstream_name } = tool;
  const nature = { permission, risks, saves_with: savesWith(governed) };
  return { name, connection, upstream_name, ...descriptionOf(tool), ...nature };
}

/** Serves the lists of what reaches whom. */
export function serveAgentTools(context: ServiceContext, rulebook: Rulebook): void {
  const { models } = context;

  function accessOf(workspace: string, agentId: string): KnownSituation[] {
    const agent = found(models.get(AGENTS, workspace, agentId), `agent "${agentId}"`);
    return reachOf(rulebook.of(workspace), agent);
  }

  context.serve(listTools, (paging, { workspace, id }) =>
    pageThrough(accessOf(workspace, id).map(toOfferedTool), paging, byName),
  );

  context.serve(listAgentTools, (input, caller) => {
    const core = Object.entries(CORE_TOOLS).map(([name, { permission }]) => ({
      name,
      permission,
      via: 'core' as const,
    }));
    const shown = accessOf(caller.workspace, input.id).filter(
      ({ tool }) => !isOthers(tool.connection, caller),
    );
    const connected = shown.map((situation) => ({
      name: situation.tool.tool.name,
      connection: situation.tool.connection.id,
      permission: situation.tool.permission,
      via: routeTo(situation) ?? 'workspace',
    }));
    return pageThrough([...core, ...connected], input, byName);
  });

  context.serve(listTeams, (paging, { workspace }) => {
    const agents = [...models.list(AGENTS, workspace).values()];
    const page = pageThrough(models.list(TEAMS, workspace).values(), paging, ({ id }) => id);
    const items = page.items.map((team) => ({
      ...team,
      agents: agents.filter((agent) => agent.team === team.id).map(({ id }) => id),
      missing: rulebook.of(workspace).lackedBy(team.id),
    }));
    return { ...page, items };
  });
}
