import { hasEnded, type Call, type CallApproval } from '@toolgate/contracts/calls';
import type { ConfigInput } from '@toolgate/contracts/config';
import { getCall } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import {
  secretOf,
  startHttpToolServer,
  startToolgate,
  waitFor,
  type ToolgateOptions,
} from '@toolgate/testing';

type Connection = NonNullable<ConfigInput['connections']>[number];

export interface OfficeOptions extends Omit<ToolgateOptions, 'config'> {
  config?: Partial<ConfigInput>;
  /** Further connections to the same server. */
  connections?: Omit<Connection, 'mcp'>[];
}

export type Office = Awaited<ReturnType<typeof openOffice>>;

const PEOPLE: ConfigInput['people'] = [
  { id: 'boss', name: 'The Boss', email: 'boss@example.com', role: 'owner' },
  { id: 'deputy', email: 'deputy@example.com', role: 'admin' },
  { id: 'silent', role: 'admin' },
  { id: 'clerk', name: 'The Clerk', email: 'clerk@example.com' },
  { id: 'other', email: 'other@example.com' },
];

/** A running Toolgate with people of each role, new agents, and the scripted tools as `notes`. */
export async function openOffice({ config, connections = [], ...options }: OfficeOptions = {}) {
  const server = await startHttpToolServer({ generation: 'modern' });
  const notes: Omit<Connection, 'mcp'> = {
    id: 'notes',
    limits: { per_minute: 10_000, per_day: 10_000 },
    tools: { '*': {}, delete_note: { approvers: ['admin'] } },
  };
  const wholeConfig: ConfigInput = {
    workspace: { id: 'acme' },
    people: PEOPLE,
    agents: [{ id: 'batch' }, { id: 'night' }, { id: 'aide', name: 'Aide', acts_for: ['clerk'] }],
    connections: [notes, ...connections].map((one) => ({ ...one, mcp: { url: server.url } })),
    ...config,
  };
  const toolgate = await startToolgate({ ...options, config: wholeConfig });
  const as = (id: string) => toolgate.as(secretOf(id));

  return {
    toolgate,
    server,
    config: wholeConfig,
    as,

    /** Makes a call that must wait. */
    async propose(agent: string, args: JsonObject, tool = 'notes__save_note') {
      const first = await as(agent).call(tool, args);
      const call =
        first.status === 'running'
          ? await waitFor(async () => {
              const now = await as(agent).run(getCall, { id: first.id });
              return now.status !== 'running' && now;
            })
          : first;
      expect(call).toMatchObject({ status: 'awaiting_approval' });
      return { call, agent, id: (call.approval as CallApproval).id };
    },

    /** Collects the call's outcome, as its agent. */
    outcome: ({ call, agent }: { call: Call; agent: string }) =>
      waitFor(
        async () => {
          const now = await as(agent).run(getCall, { id: call.id, wait: 5 });
          return hasEnded(now.status) && now;
        },
        { timeoutMs: 45_000 },
      ),

    /** How often the server was sent this text. */
    runsOf: (text: string) => server.calls.filter((call) => call.arguments.text === text).length,

    async close() {
      await toolgate.stop();
      await server.stop();
    },
  };
}

export const failsWith = (code: string) => ({ problem: { code } });
