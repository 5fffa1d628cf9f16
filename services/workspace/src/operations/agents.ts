import { applyPatch, pageThrough } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  Agent,
  AGENTS,
  createAgent,
  FORMER_AGENTS,
  getAgent,
  listAgents,
  PEOPLE,
  removeAgent,
  TEAMS,
  updateAgent,
} from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import { followActsFor, retireAgentId } from '../credential/consents';
import { changeWorkspace, mustGet, refuseTakenId } from '../records';
import { requireKnownReferences } from '../rules/references';
import { requireOwner } from '../rules/roles';
import { refuseChangeOfConsent } from '../sign-in/connected-apps';
import { keysOf } from './keys';
import { noteStops } from './stops';

async function writeAgent(change: Change, caller: Caller, agent: Agent): Promise<void> {
  const { workspace } = caller;
  const place = { workspace, id: agent.id };
  const before = await change.get(AGENTS, workspace, agent.id);
  requireKnownReferences(before, agent, {
    people: await change.list(PEOPLE, workspace),
    teams: await change.list(TEAMS, workspace),
  });
  await change.set(AGENTS, place, agent);
  await noteStops(change);
  await followActsFor(
    change,
    place,
    { before: before?.acts_for ?? [], after: agent.acts_for },
    caller.id,
  );
}

export function serveAgents(context: ServiceContext): void {
  const { serve, records, models } = context;

  serve(listAgents, (paging, { workspace }) =>
    pageThrough(models.list(AGENTS, workspace).values(), paging, ({ id }) => id),
  );

  serve(getAgent, ({ id }, { workspace }) => mustGet(records, AGENTS, { workspace, id }));

  serve(createAgent, (agent, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      const place = { workspace, id: agent.id };
      await refuseTakenId(change, AGENTS, place);
      if (await change.get(FORMER_AGENTS, workspace, agent.id)) {
        requireOwner(caller, 'use a removed agent’s id again, since its scopes come with it');
      }
      await writeAgent(change, caller, agent);
      const keys = await keysOf(change, place);
      return { agent, key: await keys.issue({ source: 'api', made_by: caller.id }) };
    }),
  );

  serve(updateAgent, ({ id, ...patch }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      const before = await mustGet(change, AGENTS, { workspace, id });
      const agent = applyPatch(Agent, before, patch);
      refuseChangeOfConsent(before, agent);
      await writeAgent(change, caller, agent);
      return agent;
    }),
  );

  serve(removeAgent, ({ id }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      const keys = await keysOf(change, { workspace, id });
      await keys.revoke();
      await change.set(AGENTS, { workspace, id }, undefined);
      await retireAgentId(change, { workspace, id });
      return {};
    }),
  );
}
