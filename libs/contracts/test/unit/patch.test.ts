import fc from 'fast-check';
import { AnyObject } from '../../src/primitives';
import { sortKeys } from '../../src/json';
import { applyPatch, patchBetween, patchOf } from '../../src/operation';
import { Workspace } from '../../src/workspace';

const SEEDED = { seed: 1, numRuns: 400 };

const key = fc.constantFrom('a', 'b', 'c', 'constructor', '__proto__', 'a.b');
/** Without `null`, which a merge patch cannot set. */
const { settings } = fc.letrec((tie) => ({
  settings: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  value: fc.oneof({ maxDepth: 3 }, fc.nat(2), fc.boolean(), fc.array(fc.nat(2)), tie('settings')),
}));
const written = (value) => JSON.stringify(sortKeys(value));

test('the patch between two values turns one into the other, also when sent as JSON and twice', () => {
  const property = fc.property(settings, settings, (before, after) => {
    const patch = JSON.parse(JSON.stringify(patchBetween(before, after)));
    const once = applyPatch(AnyObject, before, patch);
    expect(written(once)).toBe(written(after));
    expect(written(applyPatch(AnyObject, once, patch))).toBe(written(after));
  });
  fc.assert(property, SEEDED);
});

test('what two values agree on is left as a third has it', () => {
  const property = fc.property(settings, settings, (same, live) => {
    expect(written(applyPatch(AnyObject, live, patchBetween(same, same)))).toBe(written(live));
  });
  fc.assert(property, SEEDED);
});

test('null resets a field to its default, and its siblings stay', () => {
  const approvals = { lapse_seconds: 5, max_pending_per_agent: 7 };
  const stored = Workspace.parse({ id: 'acme', approvals, email: { hold: false } });
  const patch = patchOf(Workspace).parse({ approvals: { lapse_seconds: null } });

  expect(applyPatch(Workspace, stored, patch)).toMatchObject({
    approvals: { lapse_seconds: 1800, max_pending_per_agent: 7 },
    email: { hold: false },
  });
});

test('a patch that breaks the schema names the field', () => {
  const stored = Workspace.parse({ id: 'acme' });
  expect(() => applyPatch(Workspace, stored, { id: null })).toThrow('id:');
});
