import type { Problem } from '@toolgate/contracts/errors';
import type { CheckOutcome } from '@toolgate/contracts/policy';
import type { World } from '../world';
import { GRANTS } from './autonomy';
import { ORDER } from './order';
import { REFUSALS } from './refusals';
import { Row } from './row';
import { RUNS, WAITS } from './waits-and-runs';

/** Each row runs through the function, in a unit test, and through the running product. */
export const ROWS = [...REFUSALS, ...ORDER, ...WAITS, ...RUNS, ...GRANTS].map((row) =>
  Row.parse(row),
);

export function requestOf({ tool, arguments: args, on_behalf_of }: Row) {
  return { tool: `notes__${tool}`, arguments: args, on_behalf_of };
}

export function summaryOf(explained: { verdict: string; error?: Problem; checks: CheckOutcome[] }) {
  const deciding = explained.checks.filter(({ outcome }) => outcome === explained.verdict);
  return {
    want: explained.error?.code ?? explained.verdict,
    by: deciding.map((one) => one.setting),
  };
}

export function worldOf({ workspace, agent, teams, connection }: Row): World {
  return { workspace, agent, teams, connection };
}
