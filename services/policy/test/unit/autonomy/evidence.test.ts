import type { ProposalOutcome } from '@toolgate/contracts/audit';
import { HOUR_MS } from '@toolgate/contracts/primitives';
import fc from 'fast-check';
import { upperBound } from '../../../src/autonomy/confidence-bound';
import { CONFIDENCE, MAX_WRONG_BOUND, weigh } from '../../../src/autonomy/evidence';
import { maxPerHourOf, shapesOf } from '../../../src/autonomy/habits';

const recordOf = (...runs: [number, ProposalOutcome][]) =>
  runs
    .flatMap(([count, outcome]) => Array<ProposalOutcome>(count).fill(outcome))
    .map((outcome, at) => ({ at, outcome }));

describe('the bound', () => {
  it('agrees with the closed form for a clean record', () => {
    expect(upperBound(0, 99, 0.95)).toBeCloseTo(1 - (0.05 / 100) ** (1 / 99), 7);
  });

  it('falls with each right proposal in a long record, and rises with each wrong one', () => {
    const property = fc.property(fc.nat(20), fc.integer({ min: 30, max: 999 }), (wrong, total) => {
      const bound = upperBound(wrong, total, CONFIDENCE);
      expect(bound).toBeGreaterThan(wrong / total);
      expect(upperBound(wrong, total + 1, CONFIDENCE)).toBeLessThan(bound);
      expect(upperBound(wrong + 1, total + 1, CONFIDENCE)).toBeGreaterThan(bound);
    });
    fc.assert(property, { seed: 5 });
  });

  it('keeps its risk though it is looked at after every proposal', () => {
    // The exact chance of each count of wrong proposals, among records that have not passed yet.
    let chances = [1];
    for (let total = 1; total <= 400; total += 1) {
      chances = [...chances, 0].map((chance, wrong, before) =>
        upperBound(wrong, total, CONFIDENCE) < MAX_WRONG_BOUND
          ? 0
          : chance * (1 - MAX_WRONG_BOUND) + (before[wrong - 1] ?? 0) * MAX_WRONG_BOUND,
      );
    }
    const passed = 1 - chances.reduce((sum, chance) => sum + chance);
    expect(passed).toBeGreaterThan(1e-6);
    expect(passed).toBeLessThan(1 - CONFIDENCE);
  });
});

describe('a track record', () => {
  it('is enough at 111 clean proposals', () => {
    expect(weigh([]).isEnough).toBe(false);
    expect(weigh(recordOf([110, 'approved'])).isEnough).toBe(false);
    expect(weigh(recordOf([111, 'approved'])).isEnough).toBe(true);
  });

  it.each(['edited', 'declined', 'lapsed', 'failed', 'flagged'] as const)(
    'counts a proposal that was %s against the agent',
    (outcome) => expect(weigh(recordOf([1, outcome], [120, 'approved'])).isEnough).toBe(false),
  );

  it('is not enough for a middling agent, however long', () => {
    const evidence = weigh(recordOf([30, 'declined'], [970, 'approved']));
    expect(evidence.wrong_at_most).toBeLessThan(MAX_WRONG_BOUND);
    expect(evidence.isEnough).toBe(false);
  });

  it('needs a fresh run of approvals after a wrong proposal or the end of a grant', () => {
    expect(weigh(recordOf([500, 'approved'], [1, 'edited'], [19, 'approved'])).isEnough).toBe(
      false,
    );
    expect(weigh(recordOf([500, 'approved']), 480).why).toContain('needs 1 more');
    expect(weigh(recordOf([500, 'approved']), 479).isEnough).toBe(true);
  });
});

it('allows three times the busiest hour, and at least 20 calls', () => {
  expect(maxPerHourOf(recordOf([50, 'approved']))).toBe(150);
  expect(
    maxPerHourOf(recordOf([50, 'approved']).map((one) => ({ ...one, at: one.at * HOUR_MS }))),
  ).toBe(20);
});

it('tells arguments apart by their fields and types, and not by their values', () => {
  expect(shapesOf({ a: 'x', b: [1] })).toEqual(shapesOf({ a: 'y', b: [2, 3] }));
  expect(shapesOf({ a: { force: true } })).not.toEqual(shapesOf({ a: { quiet: true } }));
  expect(shapesOf({ a: '1' })).not.toEqual(shapesOf({ a: 1 }));
});
