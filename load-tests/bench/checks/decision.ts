import { RecordTable } from '@toolgate/bus';
import { CONNECTIONS, toolId, TOOLS } from '@toolgate/contracts/connector';
import { TOOL_SETTINGS, type ToolSetting } from '@toolgate/contracts/policy';
import type { RecordKind } from '@toolgate/contracts/primitives';
import { AGENTS, PEOPLE, WORKSPACES, type Agent } from '@toolgate/contracts/workspace';
import { decide, emptyCall, reachOf, Rulebook, RULEBOOK_KINDS } from '@toolgate/policy/internals';
import { medianMs, show } from './timing';

const WORKSPACE = 'acme';
const TARGET_MICROS = 5;

const idsOf = (prefix: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

interface Company {
  records: RecordTable;
  rulebook: Rulebook;
  toolNames: string[];
  agentIds: string[];
}

/** As many people as agents. Each agent acts for one, and `everyone` for them all. */
function company(toolCount: number, agentCount: number, setting: ToolSetting): Company {
  const records = new RecordTable(RULEBOOK_KINDS);
  const put = <Value>(kind: RecordKind<Value>, id: string, value: Partial<Value>): void =>
    records.apply([{ kind: kind.name, workspace: WORKSPACE, id, value: kind.schema.parse(value) }]);

  const agentIds = idsOf('a', agentCount);
  put(WORKSPACES, WORKSPACE, { id: WORKSPACE });
  put(AGENTS, 'everyone', { id: 'everyone', acts_for: agentIds });
  for (const id of agentIds) {
    put(PEOPLE, id, { id });
    put(AGENTS, id, { id, acts_for: [id] });
  }
  put(CONNECTIONS, 'crm', {
    id: 'crm',
    kind: 'mcp',
    worker_group: 'shared',
    host: 'crm.example.com',
    badge: 'not_verified',
    timeout_seconds: 60,
    revision: 'first',
    status: 'ready',
    reviewed: true,
  });
  const toolNames = idsOf('get_', toolCount).map((upstream_name) => {
    const name = `crm__${upstream_name}`;
    put(TOOL_SETTINGS, toolId('crm', upstream_name), setting);
    put(TOOLS, toolId('crm', upstream_name), {
      connection: 'crm',
      upstream_name,
      name,
      definition_json: '{"inputSchema":{"type":"object"}}',
      fingerprint: 'first',
      accepted_fingerprint: 'first',
      offered: true,
      permission: 'read',
      risks: [],
      fixed_risks: [],
    });
    return name;
  });
  return { records, rulebook: new Rulebook(records), toolNames, agentIds };
}

/** Goes round the tools and agents, since repeating one call would hide cache misses. */
function timeDecision(what: string, { rulebook, toolNames, agentIds }: Company): void {
  const attempt = emptyCall(Date.now());
  let turn = 0;
  const micros =
    1000 *
    medianMs(20_000, () => {
      turn += 1;
      const id = agentIds[turn % agentIds.length] as string;
      const tool = toolNames[turn % toolNames.length] as string;
      const situation = rulebook.of(WORKSPACE).situationOf({ agent: id, person: id }, tool);
      if (decide(situation, attempt).verdict !== 'run') throw new Error(`Not cleared: ${what}`);
    });
  show(what, micros, 'µs', micros > TARGET_MICROS);
}

function timeListing(what: string, setting: ToolSetting, agentId: string, expected: number): void {
  const { records, rulebook } = company(10_000, 1000, setting);
  const agent = records.get(AGENTS, WORKSPACE, agentId) as Agent;
  const ms = medianMs(1, () => {
    if (reachOf(rulebook.of(WORKSPACE), agent).length !== expected) {
      throw new Error(`The list is wrong: ${what}`);
    }
  });
  show(what, ms, 'ms');
}

export function benchmarkDecision(): void {
  const forMembers = { people: ['member'] };
  console.log('The decision, with its look-ups');
  timeDecision('10 tools, 2 agents', company(10, 2, forMembers));
  const large = company(10_000, 1000, forMembers);
  timeDecision('10,000 tools, 1,000 agents, all in turn', large);
  timeDecision('the same, with 10 and 2 of them in use', {
    ...large,
    toolNames: large.toolNames.slice(-10),
    agentIds: large.agentIds.slice(-2),
  });

  console.log('Finding an agent’s tools among 10,000');
  timeListing('for one person', forMembers, 'a0', 10_000);
  timeListing('for 1,000 people', forMembers, 'everyone', 10_000);
  timeListing('for 1,000 people, of whom the last may', { people: ['a999'] }, 'everyone', 10_000);
  timeListing('for 1,000 people, all tools blocked', { mode: 'blocked' }, 'everyone', 0);
}
