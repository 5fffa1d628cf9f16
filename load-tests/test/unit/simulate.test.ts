import { simulateAgent } from '../../bench/simulate/agent-history';
import { seeded } from '../../shared/seeded';

it('in simulation, spares a reliable agent most approvals and never trusts an unreliable one', () => {
  const random = seeded(7_654_321);
  const lives = (share: number) =>
    Array.from({ length: 10 }, () =>
      simulateAgent({ wrongOn: () => share, noticed: 1, days: 90, callsPerDay: 20 }, random),
    );
  const approvals = lives(0.005).reduce((sum, life) => sum + life.approvals, 0);
  expect(approvals / 18_000).toBeLessThan(0.3);
  expect(lives(0.1).filter(({ wasSuggested }) => wasSuggested)).toEqual([]);
});
