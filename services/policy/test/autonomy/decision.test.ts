import { AUTONOMY } from '@toolgate/contracts';
import fc from 'fast-check';
import { Comparison } from '../../src/replay/comparison';
import { anyWorld, PROBES } from '../decision/arbitraries';
import { inMemory, NOW, TOOL_NAMES, type InMemory } from '../in-memory';
import { World, type WorldInput } from '../world';

function grant(memory: InMemory, name: string, { agent = 'aide', fingerprint = 'first' } = {}) {
  const tool = `notes__${name}`;
  const terms = { by: 'boss', at: new Date(NOW).toISOString(), max_per_hour: 20, shapes: [] };
  memory.set(AUTONOMY, `${agent}/${tool}`, {
    agent,
    tool,
    grant: { ...terms, fingerprint, revision: 'first' },
  });
}

const setting = (name: string, entry: object): WorldInput => ({
  connection: { tools: { [name]: entry } },
});

const ROWS: [string, string, WorldInput, string[], Parameters<typeof grant>[2]?][] = [
  ['a plain change', 'save_note', {}, []],
  ['another agent’s grant', 'save_note', {}, ['level'], { agent: 'rival' }],
  ['an older definition', 'save_note', {}, ['level'], { fingerprint: 'older' }],
  ['a risk', 'delete_note', {}, ['no_risk', 'level']],
  [
    'a social post, risks cleared',
    'publish_tweet',
    setting('publish_tweet', { risks: [] }),
    ['level'],
  ],
  ['a held e-mail', 'send_email', setting('send_email', { risks: [] }), ['email_hold', 'level']],
  ['a mode', 'save_note', setting('save_note', { mode: 'needs_approval' }), ['workspace_mode']],
  ['a scope', 'save_note', setting('save_note', { agents: [] }), ['agent_in_scope']],
];

it.each(
  ROWS.map(([name, tool, world, objecting, terms]) => ({ name, tool, world, objecting, terms })),
)('with a grant, $name leaves $objecting', ({ tool, world, objecting, terms }) => {
  const memory = inMemory(World.parse(world));
  grant(memory, tool, terms);
  const { checks } = memory.judge({ tool: `notes__${tool}`, arguments: { text: 'Hello' } });
  expect(checks.filter(({ outcome }) => outcome !== 'pass').map(({ check }) => check)).toEqual(
    objecting,
  );
});

it('lets a grant change the level check of its own tool, and nothing else', () => {
  let lifted = 0;
  const property = fc.property(anyWorld, fc.constantFrom(...TOOL_NAMES), (world, name) => {
    const memory = inMemory(world);
    const before = PROBES.map((probe) => memory.judge(probe).checks);
    grant(memory, name);
    for (const [index, probe] of PROBES.entries()) {
      for (const [place, { check, outcome }] of memory.judge(probe).checks.entries()) {
        if (outcome === before[index]?.[place]?.outcome) continue;
        expect([check, outcome, probe.tool]).toEqual(['level', 'pass', `notes__${name}`]);
        lifted += 1;
      }
    }
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
  expect(lifted).toBeGreaterThan(0);
});

it('skips a replayed call’s arguments only where they make no difference', () => {
  const seen = { skipped: 0, changed: 0 };
  const property = fc.property(anyWorld, anyWorld, (today, proposed) => {
    const [before, after] = [inMemory(today), inMemory(proposed)];
    for (const probe of PROBES) {
      const [from, to] = [before.judge(probe), after.judge(probe)];
      const calls = {
        agent: 'aide',
        person: probe.on_behalf_of,
        tool: probe.tool,
        refusal: from.error?.code,
      };
      const comparison = new Comparison(
        { before: before.rules(), after: after.rules() },
        calls,
        NOW,
      );
      const { shared } = comparison;
      const shift = shared ?? comparison.of(JSON.stringify(probe.arguments));
      seen.skipped += Number(shared !== undefined);
      seen.changed += Number(from.verdict !== to.verdict);
      if (from.verdict === to.verdict) expect(shift.from).toBe(shift.to);
      else expect(shift).toMatchObject({ from: from.verdict, to: to.verdict });
    }
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
  expect(Math.min(seen.skipped, seen.changed)).toBeGreaterThan(100);
});
