import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Route } from '@toolgate/contracts/operation';
import { JSON_HEADERS, LEGACY_VERSION } from '../../shared/generator/dialects';
import { built } from '../../shared/targets/node-process';
import { keyOf, toolName, upstreamName } from '../../shared/targets/tool-names';
import type { Workspace } from '../../shared/targets/workspace';
import { AGENT, propose, READ } from './seed';

/** Something that a user waits for. `prepare` sets it up, and returns the part to time. */
export interface TimedRequest {
  name: string;
  prepare(turn: number): (() => Promise<unknown>) | Promise<() => Promise<unknown>>;
}

/** These need an account with a vendor, an identity provider or an outside address. */
const LEFT_OUT = /\/(github|jira|sso)\b|\/notifications\//;

const FILTERED = [
  '/v1/activity?agent=rare',
  '/v1/activity?status=failed',
  '/v1/activity?tool=never__used',
  '/v1/activity?person=cleo',
  '/v1/approvals?status=pending',
  '/v1/audit?action=agent',
];

function secretFor({ access }: Pick<Route, 'access'>, { secret, deployment }: Workspace): string {
  if (access.includes('owner')) return keyOf(secret, 'owner');
  return access.includes('agent') ? keyOf(secret, 0) : deployment.operatorKey;
}

/** Reads the answer to its end without keeping it, since an export can be very large. */
async function get(
  workspace: Workspace,
  route: Pick<Route, 'access'>,
  target: string,
): Promise<void> {
  const headers = { Authorization: `Bearer ${secretFor(route, workspace)}` };
  const response = await fetch(workspace.deployment.url + target, { headers });
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  await response.body?.pipeTo(new WritableStream());
}

const plain = (name: string, work: (turn: number) => Promise<unknown>): TimedRequest => ({
  name,
  prepare: (turn) => () => work(turn),
});

function targetFor({ path }: Route, input: JsonObject): string {
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => String(input[name]));
  return input.query === undefined ? filled : `${filled}?query=${String(input.query)}`;
}

function reads(workspace: Workspace, inputs: Record<string, JsonObject>): TimedRequest[] {
  const routes = PUBLIC_OPERATIONS.map(({ route }) => route).filter(
    ({ method, path }) => method === 'GET' && !LEFT_OUT.test(path),
  );
  const inputFor = ({ path }: Route): JsonObject =>
    Object.entries(inputs).find(([start]) => path.startsWith(start))?.[1] ?? {};
  return [
    ...routes.map((route) =>
      plain(`GET ${route.path}`, () => get(workspace, route, targetFor(route, inputFor(route)))),
    ),
    ...FILTERED.map((target) =>
      plain(`GET ${target}`, () => get(workspace, { access: ['owner'] }, target)),
    ),
  ];
}

function changes(workspace: Workspace): TimedRequest[] {
  const { owner } = workspace;
  const agent = workspace.as(0);
  const answering = (verb: 'approve' | 'decline'): TimedRequest => ({
    name: `POST /v1/approvals/{id}/${verb}`,
    async prepare() {
      const id = await propose(workspace);
      return () => owner.answer(id, verb);
    },
  });
  const retick = (turn: number): Promise<unknown> =>
    owner.run('connections.tools.update', {
      id: 'app0',
      upstream_name: upstreamName(1),
      enabled: turn % 2 === 1,
    });
  return [
    plain('POST /v1/checks', () => agent.run('checks.create', READ)),
    plain('POST /v1/calls, a proposal', () => propose(workspace)),
    answering('approve'),
    answering('decline'),
    plain('POST /v1/agents', (turn) => owner.run('agents.create', { id: `new-${turn}` })),
    plain('PATCH /v1/agents/{id}', (turn) =>
      owner.run('agents.update', { id: AGENT, name: `Agent ${turn}` }),
    ),
    plain('POST /v1/agents/{id}/keys/rotate', () =>
      owner.run('agents.keys.rotate', { id: 'spare' }),
    ),
    plain('POST /v1/people', (turn) => owner.run('people.create', { id: `new-${turn}` })),
    plain('PATCH /v1/workspace', (turn) => owner.run('workspace.update', { name: `Firm ${turn}` })),
    plain('PATCH /v1/connections/{id}/tools/{upstream_name}', retick),
    {
      name: 'GET /v1/tools, just after a change',
      prepare: (turn) =>
        retick(turn).then(() => () => get(workspace, { access: ['agent'] }, '/v1/tools')),
    },
    plain('POST /v1/config, unchanged', () => workspace.apply()),
  ];
}

function overMcp({ deployment, secret }: Workspace): TimedRequest[] {
  const headers = {
    ...JSON_HEADERS,
    Authorization: `Bearer ${keyOf(secret, 0)}`,
    'MCP-Protocol-Version': LEGACY_VERSION,
  };
  const request = (method: string, params: JsonObject = {}): TimedRequest =>
    plain(`MCP ${method} ${params.name ?? ''}`.trim(), async (id) => {
      const body = JSON.stringify({ jsonrpc: '2.0', id, method, params });
      const answer = await (
        await fetch(`${deployment.url}/mcp`, { method: 'POST', headers, body })
      ).text();
      if (!answer.includes('"result":') || answer.includes('"isError":true'))
        throw new Error(answer);
    });
  const clientInfo = { name: 'bench', version: '1.0.0' };
  return [
    request('initialize', { protocolVersion: LEGACY_VERSION, capabilities: {}, clientInfo }),
    ...['ping', 'tools/list', 'resources/list', 'prompts/list'].map((method) => request(method)),
    request('tools/call', { name: toolName(0), arguments: READ.arguments }),
    request('tools/call', { name: 'core_agent_whoami' }),
    request('tools/call', { name: 'core_tool_search', arguments: { query: 'ledger record' } }),
  ];
}

function commands({ deployment, secret }: Workspace): TimedRequest[] {
  const asOwner = ['--url', deployment.url, '--token', keyOf(secret, 'owner')];
  const command = (words: string, flags: string[]): TimedRequest =>
    plain(`toolgate ${words}`, () =>
      promisify(execFile)(process.execPath, [built('toolgate.js'), ...words.split(' '), ...flags]),
    );
  const lists = ['agents list', 'approvals list', 'activity list', 'connections list'];
  return [command('--help', []), ...lists.map((words) => command(words, asOwner))];
}

export async function requestsIn(
  workspace: Workspace,
  inputs: Record<string, JsonObject>,
): Promise<TimedRequest[]> {
  await workspace.owner.run('agents.create', { id: 'spare' });
  return [
    ...reads(workspace, inputs),
    ...overMcp(workspace),
    ...commands(workspace),
    ...changes(workspace),
  ];
}
