import { ProposalOutcome, type PastProposal } from '@toolgate/contracts/audit';
import type { TrackRecord } from '@toolgate/contracts/policy';
import { upperBound } from './confidence-bound';

/** A track record is the last so many proposals, of the last so many days. */
export const RECORD_PROPOSALS = 1000;
export const RECORD_DAYS = 90;

export const CONFIDENCE = 0.999;
export const MAX_WRONG_BOUND = 0.1;

/** Without this, a long enough record would win a suggestion for an agent that is wrong 9%. */
const MAX_WRONG_SEEN = 0.02;

/** A long good record must not hide a bad week, nor outweigh whatever ended the last grant. */
export const CLEAN_RUN = 20;

interface Evidence extends Pick<TrackRecord, 'proposals' | 'wrong_at_most' | 'why'> {
  isEnough: boolean;
}

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

/** Weighs proposals, oldest first. Every outcome but `approved` counts against the agent. */
export function weigh(record: PastProposal[], lastGrantEndedAt: number = -Infinity): Evidence {
  const none = ProposalOutcome.options.map((outcome) => [outcome, 0]);
  const proposals = Object.fromEntries(none) as Evidence['proposals'];
  let run = 0;
  for (const { outcome, at } of record) {
    proposals[outcome] += 1;
    run = outcome === 'approved' && at > lastGrantEndedAt ? run + 1 : 0;
  }
  const wrong = record.length - proposals.approved;
  const bound = upperBound(wrong, record.length, CONFIDENCE);

  const shortfall = [
    bound >= MAX_WRONG_BOUND && `That must be under ${percent(MAX_WRONG_BOUND)}.`,
    wrong > MAX_WRONG_SEEN * record.length &&
      `At least ${percent(1 - MAX_WRONG_SEEN)} must be approved unchanged.`,
    run < CLEAN_RUN && `It needs ${CLEAN_RUN - run} more in a row approved unchanged.`,
  ].find(Boolean);
  const seen =
    `${proposals.approved} of ${record.length} proposals were approved unchanged and ran well. ` +
    `With ${percent(CONFIDENCE)} confidence, at most ${percent(bound)} are wrong.`;
  const why = shortfall ? `${seen} ${shortfall}` : seen;
  return { proposals, wrong_at_most: bound, why, isEnough: !shortfall };
}
