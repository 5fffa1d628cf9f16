import type { CallRequest } from '@toolgate/contracts/calls';
import { CONNECTIONS, TOOLS } from '@toolgate/contracts/connector';
import {
  CONNECTION_POLICIES,
  PERSONAL_MODES,
  TOOL_SETTINGS,
  type ToolSetting,
} from '@toolgate/contracts/policy';
import { AGENTS, PEOPLE, WORKSPACES, type Agent } from '@toolgate/contracts/workspace';
import fc from 'fast-check';
import { hasAccess } from '../../../src/decision/access';
import type { GovernedTool } from '../../../src/rulebook/governed-tool';
import { reachOf } from '../../../src/rulebook/reach';
import { inMemory, TOOL_NAMES, type InMemory } from '../../support/in-memory';
import { World } from '../../support/world';
import { anyWorld, PROBES, RULES } from '../../support/decision/arbitraries';

const SEEDED = { seed: 11, numRuns: 100 };
const FREEDOM = { refuse: 0, wait: 1, run: 2 };
const anyTool = fc.constantFrom(...TOOL_NAMES);

type Edit = (memory: InMemory, tool: GovernedTool) => void;

/** Changes one field of a tool's entry, as the operation does. */
const ofTool =
  (patch: (tool: GovernedTool) => ToolSetting): Edit =>
  (memory, tool) => {
    const id = `notes/${tool.tool.upstream_name}`;
    const first = memory.get(TOOL_SETTINGS, id) ?? { settings_only: true };
    memory.set(TOOL_SETTINGS, id, { ...first, ...patch(tool) });
  };

const ofAgent =
  (fields: Partial<Agent>): Edit =>
  (memory) =>
    memory.set(AGENTS, 'aide', fields);

const ofEmail =
  (fields: object): Edit =>
  (memory) => {
    const { email } = WORKSPACES.schema.parse(memory.get(WORKSPACES, 'acme'));
    memory.set(WORKSPACES, 'acme', { email: { ...email, ...fields } });
  };

const TIGHTENINGS: Record<string, Edit> = {
  'stopping every agent': (memory) => memory.set(WORKSPACES, 'acme', { agents_stopped: true }),
  'a lower plan': (memory) => memory.set(WORKSPACES, 'acme', { plan: 'free' }),
  'holding e-mail': ofEmail({ hold: true }),
  'pausing e-mail': ofEmail({ paused_kinds: ['general'] }),
  'a lower level': ofAgent({ level: 1 }),
  'the scope switch': ofAgent({ scoped: true }),
  'fewer ticks': ofAgent({ tools: [] }),
  'forbidding personal data': (memory) =>
    memory.set(CONNECTION_POLICIES, 'notes', { allow_personal_data: false }),
  'fewer people on the connection': (memory, { policy }) =>
    memory.set(CONNECTION_POLICIES, 'notes', { people: policy.people?.slice(1) ?? ['owner'] }),
  'turning * off': (memory) => memory.set(TOOL_SETTINGS, 'notes/*', { enabled: false }),
  'disabling a tool': ofTool(() => ({ enabled: false })),
  'marking it not available': ofTool(() => ({ available: false })),
  'fewer agents on a tool': ofTool(({ setting }) => ({ agents: setting.agents?.slice(1) ?? [] })),
  'fewer people on a tool': ofTool(({ setting }) => ({
    people: setting.people?.slice(1) ?? ['clerk'],
  })),
  'a stricter mode': ofTool(({ mode }) => ({
    mode: mode === 'allow' ? 'needs_approval' : 'blocked',
  })),
  'calling it a change': ofTool(() => ({ permission: 'write' })),
  'another risk': ofTool(({ risks }) => ({ risks: [...risks, 'pauses'] })),
  'more rules': ofTool(({ rules }) => ({ rules: [...rules, ...RULES] })),
  'a personal mode': (memory, { tool: { name: tool } }) =>
    memory.set(PERSONAL_MODES, `clerk/${tool}`, { person: 'clerk', tool, mode: 'needs_approval' }),
  'a changed definition': (memory, { tool }) =>
    memory.set(TOOLS, `notes/${tool.upstream_name}`, { fingerprint: 'second' }),
};

/** Looks at every probe before and after an edit. */
function around<Seen>(
  world: World,
  name: string,
  edit: Edit,
  look: (memory: InMemory, probe: CallRequest) => Seen,
): [Seen[], Seen[]] {
  const memory = inMemory(world);
  const before = PROBES.map((probe) => look(memory, probe));
  edit(memory, memory.rules().toolNamed(`notes__${name}`) as GovernedTool);
  return [before, PROBES.map((probe) => look(memory, probe))];
}

it.each(Object.entries(TIGHTENINGS))('%s never lets more through', (_name, tighten) => {
  let hasBitten = false;
  const property = fc.property(anyWorld, anyTool, (world, name) => {
    const [before, after] = around(
      world,
      name,
      tighten,
      (memory, probe) => FREEDOM[memory.judge(probe).verdict],
    );
    const gains = after.map((freedom, index) => freedom - (before[index] as number));
    hasBitten ||= gains.some((gain) => gain < 0);
    return gains.every((gain) => gain <= 0);
  });
  fc.assert(property, SEEDED);
  expect(hasBitten).toBe(true);
});

/** Each widening, with the only checks whose outcome it may change. */
const WIDENINGS: [string, Edit, string[]][] = [
  ['the whitelist', ofTool(() => ({ enabled: true })), ['agent_on', 'whitelisted']],
  ['a tool’s agents', ofTool(() => ({ agents: ['aide', 'rival'] })), ['agent_in_scope']],
  ['a tool’s people', ofTool(() => ({ people: ['owner', 'member'] })), ['person_in_scope']],
  ['the scope switch', ofAgent({ scoped: false }), ['agent_in_scope']],
  ['the level', ofAgent({ level: 5 }), ['level']],
  ['the mode', ofTool(() => ({ mode: 'allow' })), ['not_blocked', 'workspace_mode']],
  ['the risks', ofTool(() => ({ risks: [] })), ['no_risk']],
  ['the e-mail hold', ofEmail({ hold: false }), ['email_hold']],
];

it.each(WIDENINGS)('widening %s lifts no other check', (_name, widen, own) => {
  const property = fc.property(anyWorld, anyTool, (world, name) => {
    const [before, after] = around(
      world,
      name,
      widen,
      (memory, probe) => memory.judge(probe).checks,
    );
    const lifted = after.flatMap((checks, probe) =>
      checks.filter(({ outcome }, index) => {
        const was = before[probe]?.[index]?.outcome;
        return outcome === 'pass' && was !== undefined && was !== 'pass';
      }),
    );
    expect(lifted.filter(({ check }) => !own.includes(check))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});

it('sends an agent exactly the tools that it can use for someone', () => {
  const property = fc.property(anyWorld, anyTool, (world, blocked) => {
    const memory = inMemory(world);
    const tool = `notes__${blocked}`;
    memory.set(PERSONAL_MODES, `clerk/${tool}`, { person: 'clerk', tool, mode: 'blocked' });
    memory.set(PEOPLE, 'temp', { role: 'admin' });
    const rules = memory.rules();
    const people = world.agent.acts_for.length > 0 ? world.agent.acts_for : [undefined];
    const usable = TOOL_NAMES.filter((name) =>
      people.some((person) =>
        hasAccess(rules.situationOf({ agent: 'aide', person }, `notes__${name}`)),
      ),
    );
    const sent = reachOf(rules, memory.get(AGENTS, 'aide') as Agent);
    expect(sent.map((situation) => situation.tool.tool.upstream_name)).toEqual(usable);
  });
  fc.assert(property, { ...SEEDED, numRuns: 400 });
});

it('blames a server that never answered only for tools that are on the whitelist', () => {
  const tools = { '*': {}, get_off: { enabled: false } };
  const memory = inMemory(World.parse({ connection: { tools } }));
  memory.set(CONNECTIONS, 'notes', { status: 'failed', reviewed: false });
  expect(memory.judge({ tool: 'notes__get_on' }).error?.code).toBe('connection_down');
  expect(memory.judge({ tool: 'notes__get_off' }).error?.code).toBe('unknown_tool');
});
