import { seeded } from '../../shared/seeded';
import { simulateAgent, type AgentHistory, type Scenario } from './agent-history';

const SEED = 20_240_229;
const AGENTS = 200;
const USUAL = { noticed: 1, days: 90, callsPerDay: 20 };
const SELDOM = { ...USUAL, callsPerDay: 5 };

const always = (share: number) => (): number => share;

const SCENARIOS: [string, Scenario][] = [
  ['never wrong', { ...USUAL, wrongOn: always(0) }],
  ['wrong 1 in 200', { ...USUAL, wrongOn: always(0.005) }],
  ['wrong 1 in 100', { ...USUAL, wrongOn: always(0.01) }],
  ['wrong 1 in 100, half noticed', { ...USUAL, wrongOn: always(0.01), noticed: 0.5 }],
  ['wrong 1 in 50', { ...USUAL, wrongOn: always(0.02) }],
  ['wrong 1 in 20', { ...USUAL, wrongOn: always(0.05) }],
  ['wrong 1 in 10', { ...USUAL, wrongOn: always(0.1) }],
  ['1 in 200, then 1 in 5 from day 45', { ...USUAL, wrongOn: (day) => (day < 45 ? 0.005 : 0.2) }],
  ['never wrong, 5 calls a day', { ...SELDOM, wrongOn: always(0) }],
  ['wrong 1 in 200, 5 calls a day', { ...SELDOM, wrongOn: always(0.005) }],
  ['wrong 1 in 100, 5 calls a day', { ...SELDOM, wrongOn: always(0.01) }],
  ['wrong 1 in 10, 5 calls a day', { ...SELDOM, wrongOn: always(0.1) }],
];

function summarize(agents: AgentHistory[]): Record<string, string | number> {
  const sum = (field: keyof AgentHistory): number =>
    agents.reduce((total, agent) => total + Number(agent[field]), 0);
  return {
    'got a suggestion': sum('wasSuggested'),
    'approvals saved': `${(100 * (1 - sum('approvals') / sum('calls'))).toFixed(1)}%`,
    'wrong calls each': (sum('wrong') / agents.length).toFixed(1),
    'of those, ran': (sum('wrongLetThrough') / agents.length).toFixed(1),
  };
}

export function run(): void {
  console.log(
    `Simulated, with seed ${SEED}: ${AGENTS} agents a row, ${USUAL.callsPerDay} calls a day ` +
      `for ${USUAL.days} days. No real agent or person took part.`,
  );
  const rows = SCENARIOS.map(([name, scenario]) => {
    const random = seeded(SEED);
    return [name, summarize(Array.from({ length: AGENTS }, () => simulateAgent(scenario, random)))];
  });
  console.table(Object.fromEntries(rows));
}
