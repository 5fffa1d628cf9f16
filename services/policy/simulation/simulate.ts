import type { PastProposal } from '@toolgate/contracts/audit';
import { DAY_MS } from '@toolgate/contracts/common';
import { CLEAN_RUN, RECORD_DAYS, RECORD_PROPOSALS, weigh } from '../src/autonomy/evidence';

export interface Scenario {
  /** The chance that a call is wrong, on each day. */
  wrongOn(day: number): number;
  /** The chance that somebody flags a wrong call that ran unattended. */
  noticed: number;
  days: number;
  callsPerDay: number;
}

export interface Life {
  calls: number;
  approvals: number;
  wrong: number;
  wrongLetThrough: number;
  wasSuggested: boolean;
}

/** Park and Miller's generator, so that a seed gives the same figures everywhere. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * One agent's use of one tool. People decline every wrong proposal, and an owner accepts a
 * suggestion as soon as the product's own rule makes it.
 */
export function liveThrough(scenario: Scenario, random: () => number): Life {
  const { days, callsPerDay } = scenario;
  const life = { calls: 0, approvals: 0, wrong: 0, wrongLetThrough: 0, wasSuggested: false };
  const record: PastProposal[] = [];
  let isGranted = false;
  let run = 0;
  let endedAt: number | undefined;

  for (; life.calls < days * callsPerDay; life.calls += 1) {
    const day = life.calls / callsPerDay;
    const at = day * DAY_MS;
    const isWrong = random() < scenario.wrongOn(day);
    life.wrong += Number(isWrong);
    if (isGranted) {
      life.wrongLetThrough += Number(isWrong);
      if (isWrong && random() < scenario.noticed) [isGranted, endedAt] = [false, at];
      continue;
    }
    life.approvals += 1;
    record.push({ at, outcome: isWrong ? 'declined' : 'approved' });
    const from = at - RECORD_DAYS * DAY_MS;
    while (record.length > RECORD_PROPOSALS || (record[0]?.at ?? at) < from) record.shift();
    // Only saves time: the rule would say no too.
    run = isWrong ? 0 : run + 1;
    isGranted = run >= CLEAN_RUN && weigh(record, endedAt).isEnough;
    life.wasSuggested ||= isGranted;
  }
  return life;
}
