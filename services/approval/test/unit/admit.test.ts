import type { CallHeader, Wait } from '@toolgate/contracts/calls';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import fc from 'fast-check';
import { admit, draftProposal, mayJoin } from '../../src/proposal/admit';
import type { Proposal } from '../../src/proposal/proposal';

const NOW = 100 * MINUTE_MS;
const ago = (minutes: number) => NOW - minutes * MINUTE_MS;

function draft(json = '{}', header: Partial<CallHeader> = {}, wait: Partial<Wait> = {}): Proposal {
  const call = { id: 'call_1', workspace: 'acme', agent: 'scout', tool: 'notes__save', ...header };
  const target = { fingerprint: 'first', permission: 'write' };
  const decision = { target, risks: [], expires_at: NOW + 1, ...wait } as Wait;
  return draftProposal({ call: call as CallHeader, decision, json }, {}, NOW);
}

test.each<[string, Partial<Proposal>, boolean]>([
  ['is pending', {}, true],
  ['was approved long ago and still runs', { status: 'approved', expires_at: ago(90) }, true],
  ['ended just under 30 minutes ago', { status: 'approved', ended_at: ago(30) + 1 }, true],
  ['ended 30 minutes ago', { status: 'declined', ended_at: ago(30) }, false],
  ['was collected before its end was seen', { status: 'approved', collected: true }, false],
  ['lapsed 29 minutes ago, unswept', { expires_at: ago(29) }, true],
  ['lapsed 30 minutes ago, unswept', { expires_at: ago(30) }, false],
])('a retry of a proposal that %s', (_, state, joins) => {
  expect(mayJoin(draft(), { ...draft(), ...state }, NOW)).toBe(joins);
});

test('a call for another person or tool, or with another digit, is no retry', () => {
  const first = draft('{"id":9007199254740993}');
  const others = [
    draft('{"id":9007199254740992}'),
    draft('{"id":9007199254740993}', { person: 'clerk' }),
    draft('{"id":9007199254740993}', { tool: 'notes__send' }),
  ];
  expect(others.map((other) => mayJoin(other, first, NOW))).toEqual([false, false, false]);
});

test('new approvers keep a retry from a pending proposal, but not from one that runs', () => {
  const naming = (...approvers: string[]) => draft('{}', {}, { approvers });
  const first = naming('boss', 'clerk');
  expect(mayJoin(naming('clerk', 'boss'), first, NOW)).toBe(true);
  expect(mayJoin(naming('boss'), first, NOW)).toBe(false);
  expect(mayJoin(naming('boss'), { ...first, status: 'approved' }, NOW)).toBe(true);
});

test('calls that arrive together are admitted as if one came after another', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(5), { maxLength: 20 }), fc.nat(6), (values, maxPending) => {
      const drafts = values.map((value, index) => draft(`{"n":${value}}`, { id: `call_${index}` }));
      const earlier: Proposal[] = [];
      const oneByOne = drafts.flatMap((one) => {
        const results = admit([one], { earlier, pending: earlier.length, maxPending }, NOW);
        if (results[0]?.as === 'proposed') earlier.unshift(one);
        return results;
      });
      expect(admit(drafts, { earlier: [], pending: 0, maxPending }, NOW)).toEqual(oneByOne);
      expect(earlier).toHaveLength(Math.min(new Set(values).size, maxPending));
    }),
    { seed: 1, numRuns: 200 },
  );
});
