import type { JsonObject } from '@toolgate/contracts/json';
import { prose } from '../../shared/prose';
import { HELD_TOOL, PAID_TOOL, toolName, upstreamName } from '../../shared/targets/tool-names';
import type { Workspace } from '../../shared/targets/workspace';

export const AGENT = 'agent-0';
export const READ = { tool: toolName(0), arguments: { text: 'Hello.' } };

let proposals = 0;

/** Gives the id of a new proposal. */
export async function propose(workspace: Workspace): Promise<string> {
  const agent = workspace.as(++proposals % workspace.size.agents);
  const { approval, error } = await agent.call(HELD_TOOL, { text: `Proposal ${proposals}.` });
  if (!approval) throw new Error(`A call did not wait for approval: ${error?.why}`);
  return approval.id;
}

/**
 * Gives the workspace a proposal and a person for each agent, and a tenth as many of everything
 * else. Gives the input of each route that needs one, by the start of its path.
 */
export async function seedWorkspace(workspace: Workspace): Promise<Record<string, JsonObject>> {
  const { owner, size } = workspace;
  const agent = workspace.as(0);
  await owner.run('connections.create', { id: 'handbook', knowledge_base: {} });
  const ids = { approval: '', paid: '', writeUp: '', run: '' };
  for (let index = 0; index < size.agents; index += 1) {
    ids.approval = await propose(workspace);
    await owner.run('people.create', { id: `person-${index}` });
  }
  for (let index = 0; index < size.agents / 10; index += 1) {
    const [id, title, text] = [`item-${index}`, `Item ${index}`, prose(2000)];
    await owner.run('documents.add', { id: 'handbook', document_id: id, title, text });
    await owner.run('workflows.set', { id, agent: AGENT, steps: [{ id: 'read', ...READ }] });
    await owner.run('triggers.set', {
      id,
      agent: AGENT,
      workflow: id,
      schedule: { cron: '0 0 1 1 *' },
    });
    ids.paid = (await agent.call(PAID_TOOL, { body: { index } })).id;
    ids.writeUp = (
      await workspace.as(index).run('write-ups.draft', { kind: 'feature_request', title, text })
    ).id;
  }
  const id = 'item-0';
  const { version } = await owner.run('workflows.review', { id });
  await owner.run('workflows.enable', { id, version });
  ids.run = (await owner.run('workflows.start', { id })).id;
  await owner.run('teams.install', { id });
  await owner.run('secrets.set', { name: 'unused', value: 'never sent', hosts: ['example.com'] });
  await owner.run('modes.set', { tool: HELD_TOOL, mode: 'needs_approval' });
  const [key] = (await owner.run('agents.keys.list', { id: AGENT })).items;
  const call = await agent.call(READ.tool, READ.arguments);
  const page = 'contents';

  return {
    '/v1/activity/{id}': { id: call.id },
    '/v1/agents/{id}/guide/{page}': { id: AGENT, page },
    '/v1/agents/{id}/keys/': { id: AGENT, key_id: key?.id },
    '/v1/agents/{id}': { id: AGENT },
    '/v1/approvals/{id}': { id: ids.approval },
    '/v1/apps/{id}': { id: 'stripe' },
    '/v1/calls/{id}': { id: call.id },
    '/v1/connections/{id}/documents/': { id: 'handbook', document_id: id },
    '/v1/connections/{id}/documents': { id: 'handbook' },
    '/v1/connections/{id}/tools/': { id: 'app0', upstream_name: upstreamName(0) },
    '/v1/connections/{id}': { id: 'app0' },
    '/v1/guide/{page}': { page },
    '/v1/me/modes/{tool}': { tool: HELD_TOOL },
    '/v1/monid/endpoints/{id}': { id: 'paid' },
    '/v1/people/{id}': { id: 'owner' },
    '/v1/runs/{call_id}': { call_id: ids.paid },
    '/v1/secrets/{name}': { name: 'unused' },
    '/v1/teams/{id}': { id },
    '/v1/tools/search': { query: 'ledger record' },
    '/v1/tools/{tool}': { tool: READ.tool },
    '/v1/triggers/{id}': { id },
    '/v1/workflow-runs/{id}': { id: ids.run },
    '/v1/workflows/{id}': { id },
    '/v1/workspaces/{id}': { id: workspace.id },
    '/v1/write-ups/{id}': { id: ids.writeUp },
  };
}
