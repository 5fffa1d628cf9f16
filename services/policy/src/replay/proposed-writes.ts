import type { RecordChange } from '@toolgate/bus';
import { withoutSecrets, type ProposedConfig } from '@toolgate/contracts/config';
import { CONNECTIONS, toolId, TOOLS } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { JsonObject } from '@toolgate/contracts/json';
import { applyPatch } from '@toolgate/contracts/operation';
import {
  AUTONOMY,
  autonomyId,
  CONNECTION_POLICIES,
  EVERY_TOOL,
  rehearsePart,
  TOOL_SETTINGS,
  type ProposedChange,
} from '@toolgate/contracts/policy';
import type { Caller, RecordKind } from '@toolgate/contracts/primitives';
import { AGENTS, TEAMS, WORKSPACES } from '@toolgate/contracts/workspace';
import { rehearse, type ServiceContext } from '@toolgate/service';
import { applyPolicySections } from '../operations/apply-file';
import { assertNamesExist, assertRulesCompile } from '../operations/references';
import { FIRST_ENTRY } from '../operations/tool-settings';
import type { Rulebook } from '../rulebook/rulebook';

/** What applying the file would write. Each service works it out with the code that applies it. */
export async function writesOfConfig(
  { ask, records }: ServiceContext,
  caller: Caller,
  proposed: ProposedConfig,
): Promise<RecordChange[]> {
  if (proposed.workspace.id !== caller.workspace) {
    throw new ToolgateError('invalid_request', {
      why: `This configuration is not that of your workspace, "${caller.workspace}".`,
      next_step: 'Correct workspace.id, or use a token of that workspace.',
    });
  }
  const config = withoutSecrets(proposed);
  const [own, ...others] = await Promise.all([
    rehearse(records, (change) => applyPolicySections(change, config)),
    ...Object.values(rehearsePart).map((part) => ask(part, caller, { config })),
  ]);
  return [own, ...others].flatMap(({ changes }) => changes);
}

/** What the same request to the API would write. */
export function writesOfChange(
  { models }: ServiceContext,
  rulebook: Rulebook,
  caller: Caller,
  { tool, ticks, connection, agent, team, workspace: settings, autonomy }: ProposedChange,
): RecordChange[] {
  const { workspace } = caller;
  const writes = new Map<string, RecordChange>();
  const existing = <Value>(kind: RecordKind<Value>, id: string): Value =>
    found(models.get(kind, workspace, id), `${kind.name} "${id}"`);

  function patch<Value>(
    kind: RecordKind<Value>,
    id: string,
    fields: JsonObject,
    first?: Value,
  ): void {
    const key = `${kind.name} ${id}`;
    const before = (writes.get(key)?.value as Value) ?? models.get(kind, workspace, id) ?? first;
    const value = applyPatch(kind.schema, before, fields);
    writes.set(key, { kind: kind.name, workspace, id, value });
  }

  function patchTool(connectionId: string, name: string, fields: JsonObject): void {
    existing(CONNECTIONS, connectionId);
    if (name !== EVERY_TOOL) existing(TOOLS, toolId(connectionId, name));
    patch(TOOL_SETTINGS, toolId(connectionId, name), fields, FIRST_ENTRY);
  }

  if (tool) {
    const { id, upstream_name, ...fields } = tool;
    assertNamesExist(models, workspace, fields);
    assertRulesCompile(fields.rules, 'rules');
    patchTool(id, upstream_name, fields);
  }
  if (ticks) {
    for (const name of ticks.on) patchTool(ticks.id, name, { enabled: true });
    for (const name of ticks.off) patchTool(ticks.id, name, { enabled: false });
  }
  if (connection) {
    const { id, confirm_terms, ...fields } = connection;
    assertNamesExist(models, workspace, fields);
    patch(CONNECTION_POLICIES, existing(CONNECTIONS, id).id, fields);
  }
  if (agent) patch(AGENTS, existing(AGENTS, agent.id).id, agent);
  if (team) writes.set(TEAMS.name, { kind: TEAMS.name, workspace, id: team.id, value: team });
  if (settings) patch(WORKSPACES, workspace, settings);
  if (autonomy) {
    existing(AGENTS, autonomy.agent);
    const governed = found(
      rulebook.of(workspace).toolNamed(autonomy.tool),
      `tool "${autonomy.tool}"`,
    );
    const on = { fingerprint: governed.tool.fingerprint, revision: governed.connection.revision };
    const at = new Date().toISOString();
    const grant = { by: caller.id, at, ...on, max_per_hour: 0, shapes: [] };
    patch(AUTONOMY, autonomyId(autonomy), { ...autonomy, grant });
  }
  return [...writes.values()];
}
