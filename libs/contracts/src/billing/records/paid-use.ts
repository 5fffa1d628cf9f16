import { addTo } from '../../primitives/add-to';
import type { RecordKind } from '../../primitives/record-kind';
import { PAID_ENDPOINTS, SHIPPED_ENDPOINTS, type PaidEndpoint } from './paid';
import { AGENTS, TEAMS } from '../../workspace/records/workspace';

interface Records {
  list<Value>(kind: RecordKind<Value>, workspace: string): ReadonlyMap<string, Value>;
}

export function paidEndpointOf(
  records: Records,
  workspace: string,
  id: string,
): PaidEndpoint | undefined {
  return records.list(PAID_ENDPOINTS, workspace).get(id) ?? SHIPPED_ENDPOINTS.get(id);
}

export type EndpointInUse = PaidEndpoint & { declared_by: string[] };

/** The endpoints that were given to agents, and those that an agent or its team declares. */
export function endpointsInUse(records: Records, workspace: string): EndpointInUse[] {
  const teams = records.list(TEAMS, workspace);
  const declarers = new Map<string, string[]>();
  for (const id of records.list(PAID_ENDPOINTS, workspace).keys()) declarers.set(id, []);
  const agents = records.list(AGENTS, workspace).values();
  for (const { id: agent, team = '', paid_tools = [] } of agents) {
    for (const id of new Set([...paid_tools, ...(teams.get(team)?.paid_tools ?? [])])) {
      addTo(declarers, id, agent);
    }
  }
  return [...declarers].map(([id, declared_by]) => ({
    ...(paidEndpointOf(records, workspace, id) as PaidEndpoint),
    declared_by,
  }));
}
