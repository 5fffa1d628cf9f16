import type { ToolgateClient } from '@toolgate/client';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import type { ConfigInput } from '@toolgate/contracts/config';
import { getCall } from '@toolgate/contracts/gateway';
import { startHttpToolServer, type HttpToolServer } from './http-tool-server';
import { scriptedServerPath } from './scripted-server-path';
import { startToolgate, type TestToolgate, type ToolgateOptions } from './toolgate';
import { secretOf } from './toolgate-client';
import { waitFor } from './wait-for';

type Connection = NonNullable<ConfigInput['connections']>[number];

export interface ScriptedToolgate {
  toolgate: TestToolgate;
  /** Behind the connection `notes`. */
  server: HttpToolServer;
  config: ConfigInput;
  /** The people `ada` (owner), `ben` (admin), `cleo` and `dan`, or one of the agents. */
  as(id: string, url?: string): ToolgateClient;
  /** Waits for one of an agent's calls to end. */
  ended(agent: string, call: Pick<Call, 'id'>): Promise<Call>;
  /** How often the server was sent this `text`. */
  timesSent(text: string): number;
  stop(): Promise<void>;
}

/** A connection with every tool on, and limits that no test reaches. */
export function roomyConnection(
  id: string,
  mcp: Connection['mcp'],
  settings: Partial<Connection> = {},
): Connection {
  const limits = { per_minute: 1_000_000, per_day: 1_000_000 };
  return { id, mcp, limits, allow_personal_data: true, tools: { '*': {} }, ...settings };
}

export function scriptedCommand(env: Record<string, string> = {}): Connection['mcp'] {
  return { command: process.execPath, args: [scriptedServerPath], env };
}

/** A Toolgate with the agents `proven`, `novice`, and `aide`, a new one that acts for `cleo`. */
export async function startScriptedToolgate({
  connections = [],
  ...options
}: Omit<ToolgateOptions, 'config'> & {
  connections?: Connection[];
} = {}): Promise<ScriptedToolgate> {
  const server = await startHttpToolServer({ generation: 'modern' });
  const config: ConfigInput = {
    workspace: { id: 'acme' },
    people: [
      { id: 'ada', role: 'owner' },
      { id: 'ben', role: 'admin' },
      { id: 'cleo' },
      { id: 'dan' },
    ],
    agents: [{ id: 'proven', level: 4 }, { id: 'novice' }, { id: 'aide', acts_for: ['cleo'] }],
    connections: [roomyConnection('notes', { url: server.url }), ...connections],
  };
  const toolgate = await startToolgate({ ...options, config }).catch(async (error: unknown) => {
    await server.stop();
    throw error;
  });
  const as = (id: string, url?: string): ToolgateClient => toolgate.as(secretOf(id), url);

  async function callIfEnded(agent: string, id: string): Promise<Call | undefined> {
    const call = await as(agent).run(getCall, { id, wait: 5 });
    return hasEnded(call.status) ? call : undefined;
  }

  return {
    toolgate,
    server,
    config,
    as,
    ended: (agent, { id }) => waitFor(() => callIfEnded(agent, id), { timeoutMs: 45_000 }),
    timesSent: (text) => server.calls.filter((call) => call.arguments.text === text).length,
    async stop() {
      await toolgate.stop();
      await server.stop();
    },
  };
}
