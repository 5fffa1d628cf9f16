import type { PastProposal } from '@toolgate/contracts/audit';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { CLEAN_RUN, RECORD_DAYS, RECORD_PROPOSALS, weigh } from '@toolgate/policy/internals';

export interface Scenario {
  /** The chance that a call is wrong, on each day. */
  wrongOn(day: number): number;
  /** The chance that somebody flags a wrong call that ran unattended. */
  noticed: number;
  days: number;
  callsPerDay: number;
}

export interface AgentHistory {
  calls: number;
  approvals: number;
  wrong: number;
  wrongLetThrough: number;
  wasSuggested: boolean;
}

/**
 * One agent's use of one tool. People decline every wrong proposal, and an owner accepts a
 * suggestion as soon as the product's own rule makes it.
 */
export function simulateAgent(scenario: Scenario, random: () => number): AgentHistory {
  const { days, callsPerDay } = scenario;
  const history = { calls: 0, approvals: 0, wrong: 0, wrongLetThrough: 0, wasSuggested: false };
  const record: PastProposal[] = [];
  let isGranted = false;
  let cleanRun = 0;
  let endedAt: number | undefined;

  for (; history.calls < days * callsPerDay; history.calls += 1) {
    const day = history.calls / callsPerDay;
    const at = day * DAY_MS;
    const isWrong = random() < scenario.wrongOn(day);
    history.wrong += Number(isWrong);
    if (isGranted) {
      history.wrongLetThrough += Number(isWrong);
      if (isWrong && random() < scenario.noticed) [isGranted, endedAt] = [false, at];
      continue;
    }
    history.approvals += 1;
    record.push({ at, outcome: isWrong ? 'declined' : 'approved' });
    const from = at - RECORD_DAYS * DAY_MS;
    while (record.length > RECORD_PROPOSALS || (record[0]?.at ?? at) < from) record.shift();
    // `weigh` also wants this many approvals in a row. Counting them here only saves time.
    cleanRun = isWrong ? 0 : cleanRun + 1;
    isGranted = cleanRun >= CLEAN_RUN && weigh(record, endedAt).isEnough;
    history.wasSuggested ||= isGranted;
  }
  return history;
}
