import { MONID } from '@toolgate/contracts/billing';
import { CONNECTIONS, toolId, TOOLS, type Tool } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pick } from '@toolgate/contracts/json';
import { applyPatch, pageThrough, type Patch } from '@toolgate/contracts/operation';
import {
  EVERY_TOOL,
  getToolSetting,
  listConnectionTools,
  tickTools,
  TOOL_SETTINGS,
  ToolSetting,
  ToolView,
  updateTool,
} from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { descriptionOf, type RecordReader, type ServiceContext } from '@toolgate/service';
import type { GovernedTool } from '../rulebook/governed-tool';
import type { Rulebook } from '../rulebook/rulebook';
import { assertNamesExist, assertRulesCompile } from './references';

const OWNERS_ALONE = ['permission', 'risks', 'email_kind', 'approvers'] as const;

function stateOf(tool: GovernedTool): ToolView['state'] {
  if (tool.isHeld) return 'held';
  return tool.isWhitelisted ? 'on' : 'off';
}

const VIEW_FIELDS = ToolView.keyof().options;

function toView(governed: GovernedTool): ToolView {
  const { tool, setting } = governed;
  const view = {
    ...setting,
    ...pick(governed, ['permission', 'risks', 'mode', 'teams', 'approvers', 'rules', 'locked']),
    upstream_name: tool.upstream_name,
    name: tool.name,
    description: descriptionOf(tool).description,
    state: stateOf(governed),
    fingerprint: tool.fingerprint,
    email_kind: governed.emailKind,
    own_rules: governed.ownRules,
    starts_off: tool.starts_off,
  };
  return pick(view, VIEW_FIELDS);
}

function assertMayChange(patch: Patch<ToolSetting>, tool: Tool | undefined, caller: Caller): void {
  const reserved = OWNERS_ALONE.filter((field) => patch[field] !== undefined);
  if (reserved.length > 0 && caller.role !== 'owner') {
    throw new ToolgateError('forbidden', {
      why: `Only an owner can change ${reserved.join(', ')}.`,
    });
  }
  const cleared = tool?.fixed_risks.filter((risk) => patch.risks && !patch.risks.includes(risk));
  if (cleared?.length) {
    const why = `The catalogue sets this tool’s risk "${cleared[0]}", which cannot be cleared.`;
    throw new ToolgateError('invalid_request', { why });
  }
}

/** A plain entry would put the tool on the whitelist, which a change of its mode must not do. */
export const FIRST_ENTRY: ToolSetting = { settings_only: true };

async function entryOf(
  records: RecordReader,
  workspace: string,
  { id, upstream_name }: { id: string; upstream_name: string },
): Promise<ToolSetting> {
  return (await records.get(TOOL_SETTINGS, workspace, toolId(id, upstream_name))) ?? FIRST_ENTRY;
}

export function serveToolSettings(context: ServiceContext, rulebook: Rulebook): void {
  const { models, records } = context;

  context.serve(listConnectionTools, (input, { workspace }) => {
    found(models.get(CONNECTIONS, workspace, input.id), `connection "${input.id}"`);
    const tools = rulebook
      .of(workspace)
      .tools()
      .filter((tool) => tool.connection.id === input.id)
      .filter((tool) => input.state === undefined || stateOf(tool) === input.state);
    const page = pageThrough(tools, input, ({ tool }) => tool.upstream_name);
    return { ...page, items: page.items.map(toView) };
  });

  context.versions.define(getToolSetting, (tool, source) =>
    entryOf(source.records, source.caller.workspace, tool),
  );
  context.serve(getToolSetting, async (input, { workspace }) => {
    const entry = await entryOf(records, workspace, input);
    if (input.upstream_name === EVERY_TOOL) return { entry };
    const id = toolId(input.id, input.upstream_name);
    const { name } = found(models.get(TOOLS, workspace, id), `tool "${id}"`);
    const governed = rulebook.of(workspace).toolNamed(name);
    return { entry, in_force: governed && toView(governed) };
  });

  context.serve(tickTools, ({ id: connection, on, off }, caller) => {
    const { workspace } = caller;
    const ticked = new Set(on);
    for (const name of [...on, ...off].filter((each) => each !== EVERY_TOOL)) {
      const id = toolId(connection, name);
      found(models.get(TOOLS, workspace, id), `tool "${id}"`);
    }
    const torn = off.find((name) => ticked.has(name));
    if (torn !== undefined) {
      throw new ToolgateError('invalid_request', { why: `"${torn}" is both in on and in off.` });
    }

    return records.change(caller, async (change) => {
      const stored = await change.list(TOOL_SETTINGS, workspace, toolId(connection, ''));
      let changed = 0;
      for (const name of [...on, ...off]) {
        const id = toolId(connection, name);
        const setting = { ...(stored.get(id) ?? FIRST_ENTRY), enabled: ticked.has(name) };
        if (await change.set(TOOL_SETTINGS, { workspace, id }, setting)) changed += 1;
      }
      return { changed };
    });
  });

  context.serve(updateTool, ({ id: connection, upstream_name: name, ...patch }, caller) => {
    const { workspace } = caller;
    const id = toolId(connection, name);
    found(models.get(CONNECTIONS, workspace, connection), `connection "${connection}"`);
    const tool =
      name === EVERY_TOOL ? undefined : found(models.get(TOOLS, workspace, id), `tool "${id}"`);
    assertMayChange(patch, tool, caller);
    if (connection === MONID && (patch.agents !== undefined || patch.permission !== undefined)) {
      throw new ToolgateError('invalid_request', {
        why: 'A paid tool is always spending, and its agents are set on its endpoint.',
        next_step: 'Use PUT /v1/monid/endpoints/{id}.',
      });
    }
    assertNamesExist(models, workspace, patch);
    assertRulesCompile(patch.rules, 'rules');

    return records.change(caller, async (change) => {
      const stored = await change.get(TOOL_SETTINGS, workspace, id);
      const setting = applyPatch(ToolSetting, stored ?? FIRST_ENTRY, patch);
      await change.set(TOOL_SETTINGS, { workspace, id }, setting);
      return setting;
    });
  });
}
