import { basename } from 'node:path';
import type { McpSetup } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import {
  errored,
  notSent,
  type SessionCaller,
  type Upstream,
  type UpstreamEvents,
} from '../../../adapter';
import { openMcp } from '../open';
import type { McpContext } from '../shared-state';
import { HiddenFileWatch } from './hidden-file-watch';
import { faultOf, pathFrom, type Invocation } from './invocation';
import { limitsOf } from './limits';
import { needsProfile, prepareProcess, type Confined } from './prepare';
import type { Home } from './profile/home';

/** A command may have to install itself first, as with `npx`. */
const COMMAND_START_MS = 60 * SECOND_MS;

const SHARED_PROFILE = 'shared';

const RESTARTING = notSent('The server is being restarted, since Toolgate’s own files changed.');
const WITHHELD = errored('Toolgate’s own files changed during this read. Call again.');

export type Command = Extract<McpSetup, { command: string }>;

export interface ProcessOptions {
  events: UpstreamEvents;
  /** Names whose on-disk profile the process gets. Unset where everybody shares one process. */
  profile?: string;
  /** Whose profile that is. Unset for the process that lists tools. */
  caller?: SessionCaller;
}

/** What is looked after for as long as a process runs. */
interface Upkeep {
  hiddenFiles?: HiddenFileWatch;
  home?: Home;
  cleanups: (() => void)[];
}

const folderOf = ({ directory }: McpContext): string => directory ?? process.cwd();

async function invocationOf(mcp: Command, context: McpContext): Promise<Invocation> {
  const { command, args, cwd = '.' } = mcp;
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(mcp.env)) {
    env[name] = await context.credentials.fill(value, basename(command));
  }
  return { command, args, env, cwd: pathFrom(folderOf(context), cwd) };
}

async function confinementOf(
  { sandbox = true }: Command,
  invocation: Invocation,
  context: McpContext,
): Promise<Confined | undefined> {
  if (sandbox === false) return undefined;
  const { commands } = context.shared;
  const directory = folderOf(context);
  const limits = limitsOf(sandbox === true ? {} : sandbox, invocation, directory);
  const found = await commands.sandbox();
  const { hidden, readOnly } = commands.guardedFrom(directory);
  const rules = { ...limits, hidden, readOnly: [...readOnly, found.program] };
  return { sandbox: found, rules, dataDir: commands.profiles.dataDir };
}

function withUpkeep(server: Upstream, upkeep: Upkeep, { log }: McpContext): Upstream {
  const { hiddenFiles, home, cleanups } = upkeep;
  const syncHome = async (): Promise<void> =>
    home?.sync().catch((err: unknown) => log.warn({ err }, 'A profile could not be updated'));
  return {
    keepsState: server.keepsState,
    listTools: () => server.listTools(),
    cancel: (callId) => server.cancel?.(callId),
    async call(call) {
      if (home?.isBehind) await syncHome();
      if (hiddenFiles?.holds() === false) return RESTARTING;
      const answer = await server.call(call);
      if (home?.isBehind) await syncHome();
      // A read that was under way when a hidden file was replaced may have seen the new one.
      return call.mayCancel && (await hiddenFiles?.checkSoon()) === false ? WITHHELD : answer;
    },
    async close() {
      await server.close();
      if (home?.isBehind) await syncHome();
      for (const cleanup of cleanups.splice(0)) cleanup();
    },
  };
}

/** Starts one process of a connection's command, in its sandbox and with its profile. */
export async function openCommand(
  mcp: Command,
  context: McpContext,
  { events, profile: callersProfile, caller }: ProcessOptions,
): Promise<Upstream> {
  const { credentials, log, place, signal } = context;
  const { commands } = context.shared;
  const invocation = await invocationOf(mcp, context);
  const confined = await confinementOf(mcp, invocation, context);
  const fault = faultOf(invocation);
  if (fault) throw new Error(fault);

  const name = callersProfile ?? (needsProfile(invocation, confined) ? SHARED_PROFILE : undefined);
  const profile = name === undefined ? undefined : commands.profiles.use(place, name, caller);
  const cleanups = profile ? [profile.release] : [];
  try {
    const hiddenFiles =
      confined && new HiddenFileWatch(confined.rules.hidden, () => events.outdated?.());
    if (hiddenFiles) {
      const stopListening = commands.onConfigFile((file) => hiddenFiles.check([file]));
      cleanups.push(stopListening, () => hiddenFiles.stop());
    }

    const isPerCaller = callersProfile !== undefined;
    const { target, home } = prepareProcess(invocation, { confined, profile, isPerCaller });
    if (home) cleanups.push(home.watch());
    const hide = credentials.removerFor(undefined).fromText;
    const opening = { ...target, connectTimeoutMs: COMMAND_START_MS, hide, signal };
    return withUpkeep(
      await openMcp(opening, events, log),
      { hiddenFiles, home, cleanups },
      context,
    );
  } catch (error) {
    for (const cleanup of cleanups) cleanup();
    throw error;
  }
}
