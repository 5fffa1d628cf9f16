import { RecordTable } from '@toolgate/bus';
import type { CallRequest } from '@toolgate/contracts/calls';
import { CONNECTIONS, toolId, TOOLS, type Tool } from '@toolgate/contracts/connector';
import {
  AUTONOMY,
  CONNECTION_POLICIES,
  TOOL_SETTINGS,
  type CheckOutcome,
} from '@toolgate/contracts/policy';
import { DEPLOYMENT, type RecordKind } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  OFFERS,
  OFFERS_ID,
  PEOPLE,
  personOfCall,
  TEAMS,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import { decide } from '../../src/decision/decide';
import { emptyCall, type Attempt } from '../../src/decision/situation';
import { Rulebook, RULEBOOK_KINDS } from '../../src/rulebook/rulebook';
import { configOf, OFFERED, type World } from './world';

export const NOW = Date.parse('2030-01-01T00:00:00Z');
const WORKSPACE = 'acme';

/** Some of the scripted server's tools, as the connector classifies them. */
const SCRIPTED: Record<string, Pick<Tool, 'permission' | 'risks' | 'email_kind'>> = {
  get_echo: { permission: 'read', risks: [] },
  save_note: { permission: 'write', risks: [] },
  delete_note: { permission: 'delete', risks: ['destructive'] },
  send_email: { permission: 'write', risks: ['sends'], email_kind: 'general' },
  publish_tweet: { permission: 'write', risks: ['publishes', 'social_post'] },
};
export const TOOL_NAMES = Object.keys(SCRIPTED);

function toolNamed(name: string): Tool {
  const noteSchema = { properties: { text: { type: 'string' } }, required: ['text'] };
  const inputSchema = { type: 'object', ...(name === 'save_note' && noteSchema) };
  return {
    ...(SCRIPTED[name] as Tool),
    connection: 'notes',
    upstream_name: name,
    name: `notes__${name}`,
    definition_json: JSON.stringify({ name, inputSchema }),
    fingerprint: 'first',
    accepted_fingerprint: 'first',
    offered: true,
    fixed_risks: [],
  };
}

export type InMemory = ReturnType<typeof inMemory>;

/** The records that a policy replica would hold of this world. */
export function inMemory(world: World) {
  const { workspace, people, agents, teams } = configOf(WORKSPACE, world);
  const { tools, timeout_seconds, ...policy } = world.connection;
  const records = new RecordTable(RULEBOOK_KINDS);
  const rulebook = new Rulebook(records);

  function set<Value>(kind: RecordKind<Value>, id: string, fields: Partial<Value>) {
    const value = kind.schema.parse({ ...records.get(kind, WORKSPACE, id), ...fields });
    records.apply([{ kind: kind.name, workspace: WORKSPACE, id, value }]);
  }

  records.apply([{ kind: OFFERS.name, workspace: DEPLOYMENT, id: OFFERS_ID, value: OFFERED }]);
  set(WORKSPACES, WORKSPACE, workspace);
  for (const person of people) set(PEOPLE, person.id, person);
  for (const agent of agents) set(AGENTS, agent.id, agent);
  for (const team of teams) set(TEAMS, team.id, team);
  set(CONNECTION_POLICIES, 'notes', policy);
  set(CONNECTIONS, 'notes', {
    id: 'notes',
    kind: 'mcp',
    worker_group: 'shared',
    host: '127.0.0.1',
    badge: 'not_verified',
    timeout_seconds,
    revision: 'first',
    status: 'ready',
    reviewed: true,
  });
  for (const name of TOOL_NAMES) set(TOOLS, toolId('notes', name), toolNamed(name));
  for (const [name, entry] of Object.entries(tools)) {
    set(TOOL_SETTINGS, toolId('notes', name), entry);
  }

  function grant(name: string, agent = 'aide') {
    const tool = `notes__${name}`;
    const terms = { by: 'boss', at: new Date(NOW).toISOString(), max_per_hour: 20, shapes: [] };
    const on = { fingerprint: 'first', revision: 'first' };
    set(AUTONOMY, `${agent}/${tool}`, { agent, tool, grant: { ...terms, ...on } });
  }

  function judge(request: CallRequest, moment: Partial<Attempt> = {}, agent = 'aide') {
    const person = personOfCall(records.get(AGENTS, WORKSPACE, agent), request.on_behalf_of);
    const situation = rulebook.of(WORKSPACE).situationOf({ agent, person }, request.tool);
    const args = request.arguments ?? {};
    const attempt = { ...emptyCall(NOW), args, argumentsJson: JSON.stringify(args), ...moment };
    const checks: CheckOutcome[] = [];
    const verdict = decide(situation, attempt, (outcome) => checks.push(outcome));
    const error = verdict.verdict === 'refuse' ? verdict.error : undefined;
    return { verdict: verdict.verdict, error, checks };
  }

  return {
    records,
    set,
    grant,
    judge,
    get: <Value>(kind: RecordKind<Value>, id: string) => records.get(kind, WORKSPACE, id),
    rules: () => rulebook.of(WORKSPACE),
  };
}
