import { basename } from 'node:path';
import { SECOND_MS, type McpSetup } from '@toolgate/contracts';
import type { AdapterContext } from '../../../adapter/adapter';
import type { Upstream, UpstreamEvents } from '../../upstream';
import { openMcp } from '../open';

/** A command may have to install itself first, as with `npx`. */
const COMMAND_START_MS = 60 * SECOND_MS;

export type Command = Extract<McpSetup, { command: string }>;

export interface ProcessOptions {
  events: UpstreamEvents;
  /** Names whose on-disk profile the process gets. Unset where everybody shares one process. */
  profile?: string;
}

/** Starts one process of a connection's command. */
export async function openCommand(
  mcp: Command,
  context: AdapterContext,
  { events }: ProcessOptions,
): Promise<Upstream> {
  const { credentials, directory: cwd = process.cwd(), log, signal } = context;
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(mcp.env)) {
    env[name] = await credentials.fill(value, basename(mcp.command));
  }
  const hide = credentials.removerFor(undefined).fromText;
  const target = { ...mcp, env, cwd, connectTimeoutMs: COMMAND_START_MS };
  return openMcp({ ...target, secrets: [], hide, signal }, events, log);
}
