import { AGENTS, getTeam, installTeam, removeTeam, TEAMS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { changeWorkspace, mustGet } from '../records';
import { requireNoAgentsIn } from '../rules/references';

export function serveTeams(context: ServiceContext): void {
  context.serve(getTeam, ({ id }, { workspace }) =>
    mustGet(context.records, TEAMS, { workspace, id }),
  );

  context.serve(installTeam, (team, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      await change.set(TEAMS, { workspace, id: team.id }, team);
      return team;
    }),
  );

  context.serve(removeTeam, ({ id }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      await mustGet(change, TEAMS, { workspace, id });
      requireNoAgentsIn(id, await change.list(AGENTS, workspace));
      await change.set(TEAMS, { workspace, id }, undefined);
      return {};
    }),
  );
}
