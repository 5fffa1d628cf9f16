import { knowledgeOf } from '@toolgate/catalogue';
import { isPaid } from '@toolgate/contracts/billing';
import { isHeld, toolId, TOOLS, type Connection, type Tool } from '@toolgate/contracts/connector';
import { stringifyExact } from '@toolgate/contracts/json';
import { EVERY_TOOL, type App } from '@toolgate/contracts/policy';
import { UpstreamName, type Risk } from '@toolgate/contracts/primitives';
import type { Change } from '@toolgate/service';
import type { Upstream } from '../adapter';
import { classifyTool } from './classify';
import { fingerprintOf, isRoundingOf, type ToolDefinition } from './definition';
import { withEmailKinds } from './mail-server';
import { toolName } from './name';
import { narrow } from './narrow';

const MAX_DEFINITION_LENGTH = 1_000_000;
const MAX_NAMES_IN_NOTICE = 10;
const LASTING_RISKS: Risk[] = ['money', 'social_post'];

const hasUsableName = ({ name }: ToolDefinition): boolean =>
  name !== EVERY_TOOL && UpstreamName.safeParse(name).success;

/** Whether the server lists just what is stored, to the letter. It costs far less than `toTools`. */
export function isSameList(stored: Tool[], definitions: ToolDefinition[], app?: App): boolean {
  const offered = new Map(
    stored.filter((tool) => tool.offered).map((tool) => [tool.upstream_name, tool.definition_json]),
  );
  const isStored = (listed: ToolDefinition): boolean =>
    offered.get(listed.name) === stringifyExact(narrow(listed, knowledgeOf(app, listed.name)));
  const usable = definitions.filter(hasUsableName);
  return usable.length === offered.size && usable.every(isStored);
}

/** The server's tools as records, none of them accepted yet. */
export function toTools(
  connection: string,
  definitions: ToolDefinition[],
  upstream: Pick<Upstream, 'classify'> = {},
  app?: App,
): Tool[] {
  return definitions
    .filter(hasUsableName)
    .map((listed) => {
      const knowledge = knowledgeOf(app, listed.name);
      const definition = narrow(listed, knowledge);
      return {
        connection,
        upstream_name: definition.name,
        name: toolName(connection, definition.name),
        definition_json: stringifyExact(definition),
        fingerprint: fingerprintOf(definition),
        offered: true,
        ...classifyTool(definition, { ...knowledge, ...upstream.classify?.(listed) }),
        fixed_risks: LASTING_RISKS.filter((risk) => knowledge.risks?.includes(risk)),
        starts_off: knowledge.starts_off,
      };
    })
    .filter((tool) => tool.definition_json.length <= MAX_DEFINITION_LENGTH);
}

export function accepted(tool: Tool): Tool {
  return { ...tool, accepted_fingerprint: tool.fingerprint, accepted_definition_json: undefined };
}

/** What is stored of a tool once its server has described it as `listed`, or has dropped it. */
function afterListing(stored: Tool | undefined, listed: Tool | undefined): Tool | undefined {
  if (listed === undefined) {
    return stored?.accepted_fingerprint === undefined ? undefined : { ...stored, offered: false };
  }
  if (stored === undefined) return listed;
  if (stored.fingerprint === listed.fingerprint) {
    // The order of its keys may differ, which is no change.
    const { definition_json, accepted_fingerprint, accepted_definition_json } = stored;
    return { ...listed, definition_json, accepted_fingerprint, accepted_definition_json };
  }
  if (isRoundingOf(stored.definition_json, listed.definition_json)) {
    // The fingerprint stays too, since approvals and earned autonomy are bound to it.
    const { fingerprint, accepted_fingerprint, accepted_definition_json } = stored;
    return { ...listed, fingerprint, accepted_fingerprint, accepted_definition_json };
  }
  if (stored.accepted_fingerprint === listed.fingerprint) return accepted(listed);
  return {
    ...listed,
    accepted_fingerprint: stored.accepted_fingerprint,
    accepted_definition_json: isHeld(stored)
      ? stored.accepted_definition_json
      : stored.definition_json,
  };
}

function noteHeld(change: Change, workspace: string, connection: string, tools: Tool[]): void {
  const names = tools.slice(0, MAX_NAMES_IN_NOTICE).map(({ name }) => name);
  const more = tools.length > names.length ? ` and ${tools.length - names.length} more` : '';
  change.note(workspace, {
    action: 'connection.tools_held',
    target: connection,
    after: { held: tools.length },
    notice: {
      title: `Tools of ${connection} wait for review`,
      text: `New or changed: ${names.join(', ')}${more}. No agent can use them until an owner accepts them.`,
    },
  });
}

/** A connection's first list is taken as reviewed. Whatever is added or changed later is held. */
export async function storeTools(
  change: Change,
  workspace: string,
  connection: Connection,
  tools: Tool[],
): Promise<void> {
  const stored = await change.list(TOOLS, workspace, toolId(connection.id, ''));
  const listed = new Map(
    withEmailKinds(connection, tools).map((tool) => [
      toolId(connection.id, tool.upstream_name),
      tool,
    ]),
  );
  const newlyHeld: Tool[] = [];

  for (const id of new Set([...stored.keys(), ...listed.keys()])) {
    const before = stored.get(id);
    const found = afterListing(before, listed.get(id));
    // A new paid tool is not held: somebody chose its endpoint by giving it to an agent.
    const isReviewed = !connection.reviewed || (found && isPaid(found) && before === undefined);
    const after = found && isReviewed ? accepted(found) : found;
    await change.set(TOOLS, { workspace, id }, after, false);
    if (after === undefined || !isHeld(after) || after.fingerprint === before?.fingerprint) {
      continue;
    }
    change.note(workspace, {
      action: 'tool.held',
      target: id,
      before: { fingerprint: after.accepted_fingerprint },
      after: { fingerprint: after.fingerprint },
    });
    if (before === undefined || !isHeld(before)) newlyHeld.push(after);
  }

  const tellsOwners = newlyHeld.length > 0 && connection.personal_to === undefined;
  if (tellsOwners) noteHeld(change, workspace, connection.id, newlyHeld);
  if (!connection.reviewed) {
    const after = { tools: tools.length };
    change.note(workspace, { action: 'connection.first_review', target: connection.id, after });
  }
}
