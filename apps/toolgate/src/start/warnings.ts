import type { Bus } from '@toolgate/bus';
import type { Config, ConnectionConfig } from '@toolgate/contracts/config';
import { getConnection } from '@toolgate/contracts/connector';
import { EVERY_TOOL, listConnectionTools } from '@toolgate/contracts/policy';
import { OPERATOR, type Caller } from '@toolgate/contracts/primitives';
import { howToSignIn } from '@toolgate/wording';

async function offeredTools({ requests }: Bus, caller: Caller, id: string): Promise<Set<string>> {
  const names = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await requests.ask(listConnectionTools, caller, { id, cursor });
    for (const { upstream_name } of page.items) names.add(upstream_name);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return names;
}

async function warningsOf(bus: Bus, caller: Caller, declared: ConnectionConfig): Promise<string[]> {
  const { id, tools } = declared;
  const {
    status,
    failure = '',
    held_tools,
  } = await bus.requests.ask(getConnection, caller, { id });
  if (status === 'awaiting_sign_in') {
    return [`Connection ${id} waits for a sign-in: ${howToSignIn(id)}`];
  }
  if (status !== 'ready') return [`Connection ${id} is not working (${status}). ${failure}`.trim()];

  const offered = await offeredTools(bus, caller, id);
  const unknown = Object.keys(tools).filter((name) => name !== EVERY_TOOL && !offered.has(name));
  const warnings = unknown.map(
    (name) => `Connection ${id} offers no tool "${name}", so that entry has no effect.`,
  );
  if (held_tools > 0) {
    const command = `toolgate connections tools list ${id} --state held`;
    warnings.push(`Connection ${id} has tools that are held for an owner’s review: ${command}`);
  }
  return warnings;
}

/** What the file could not show: a server that is down, or a tool name that its server lacks. */
export async function connectionWarnings(bus: Bus, config: Config): Promise<string[]> {
  const caller = { ...OPERATOR, workspace: config.workspace.id };
  const checks = config.connections.map((connection) =>
    warningsOf(bus, caller, connection).catch(
      (error: Error) => `Connection ${connection.id} could not be checked. ${error.message}`,
    ),
  );
  return (await Promise.all(checks)).flat();
}
