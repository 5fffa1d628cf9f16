import type { Call } from '@toolgate/contracts/calls';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import { createCall, getCall } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import {
  secretOf,
  startHttpToolServer,
  startToolgate,
  waitFor,
  type HttpToolServer,
  type TestToolgate,
  type ToolgateOptions,
} from '@toolgate/testing';
import { configOf, World, type WorldInput } from '../support/world';

export type Running = Awaited<ReturnType<typeof openWorkspace>>;

export const failsWith = (code: string) => ({ problem: { code } });

/** A refusal's code, or else the call's status. */
export const outcomeOf = ({ status, error }: Call) => (status === 'refused' ? error?.code : status);

async function openWorkspace(
  toolgate: TestToolgate,
  server: HttpToolServer,
  id: string,
  world: WorldInput,
) {
  const secret = (holder: string) => secretOf(`${id} ${holder}`);
  const as = (holder: string, url?: string) => toolgate.as(secret(holder), url);

  async function apply(next: WorldInput, mcp: JsonObject = {}) {
    const plain = configOf(id, World.parse(next), server.url);
    const config: ConfigInput = {
      ...plain,
      connections: plain.connections.map((each) => ({ ...each, mcp: { url: server.url, ...mcp } })),
      people: plain.people.map((person) => ({ ...person, token: secret(person.id) })),
      agents: plain.agents.map((agent) => ({ ...agent, key: secret(agent.id) })),
    };
    await toolgate.as(toolgate.operatorKey).run(applyConfig, { config });
  }

  /** Makes a call, and follows it until it has ended or waits for a person. */
  async function call(
    name: string,
    args: JsonObject = {},
    { agent = 'aide', person, url }: { agent?: string; person?: string; url?: string } = {},
  ) {
    const first = await as(agent, url).call(`notes__${name}`, args, { onBehalfOf: person });
    if (first.status !== 'running') return first;
    return waitFor(async () => {
      const now = await as(agent, url).run(getCall, { id: first.id });
      return now.status !== 'running' && now;
    });
  }

  await apply(world);
  return {
    id,
    server,
    as,
    apply,
    call,
    outcome: async (...request: Parameters<typeof call>) => outcomeOf(await call(...request)),
    post: (name: string) =>
      toolgate.fetch(createCall.route?.path as string, {
        token: secret('aide'),
        body: { tool: `notes__${name}` },
      }),
  };
}

/** One Toolgate for the file, in which each test opens a workspace and a server of its own. */
export function useToolgate(processes?: ToolgateOptions['processes']) {
  const servers: HttpToolServer[] = [];
  let toolgate: TestToolgate;

  beforeAll(async () => {
    const config: ConfigInput = {
      workspace: { id: 'first' },
      people: [{ id: 'owner', role: 'owner' }],
    };
    toolgate = await startToolgate({ config, processes });
  }, 120_000);

  afterAll(async () => {
    await toolgate.stop();
    await Promise.all(servers.map((server) => server.stop()));
  });

  return {
    toolgate: () => toolgate,
    async open(world: WorldInput = {}) {
      const server = await startHttpToolServer({ generation: 'modern' });
      return openWorkspace(toolgate, server, `workspace-${servers.push(server)}`, world);
    },
  };
}
