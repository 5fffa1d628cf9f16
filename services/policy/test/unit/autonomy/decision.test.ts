import { FORMER_AGENTS } from '@toolgate/contracts/workspace';
import fc from 'fast-check';
import { Comparison } from '../../../src/replay/comparison';
import { anyWorld, PROBES } from '../../support/decision/arbitraries';
import { inMemory, NOW, TOOL_NAMES } from '../../support/in-memory';
import { World } from '../../support/world';

// The other cases are rows of the decision table. No running Toolgate would make these grants.
it.each<[string, string, string, number]>([
  ['a social post with its risks cleared', 'publish_tweet', 'aide', 0],
  ['another agent', 'save_note', 'rival', 0],
  ['an earlier agent of this id, before its end is stored', 'save_note', 'aide', NOW + 1],
])('ignores a grant for %s', (_name, tool, agent, removedAt) => {
  const memory = inMemory(World.parse({ connection: { tools: { [tool]: { risks: [] } } } }));
  memory.grant(tool, agent);
  memory.set(FORMER_AGENTS, agent, { at: removedAt });
  const { checks } = memory.judge({ tool: `notes__${tool}`, arguments: { text: 'Hello' } });
  expect(checks.filter(({ outcome }) => outcome !== 'pass')).toMatchObject([{ check: 'level' }]);
});

it('lets a grant change the level check of its own tool, and nothing else', () => {
  let lifted = 0;
  const property = fc.property(anyWorld, fc.constantFrom(...TOOL_NAMES), (world, name) => {
    const memory = inMemory(world);
    const before = PROBES.map((probe) => memory.judge(probe).checks);
    memory.grant(name);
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
