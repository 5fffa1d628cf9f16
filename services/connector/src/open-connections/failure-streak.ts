import type { UpstreamAnswer } from '../adapter';

const FAILURES_TO_PAUSE = 3;

/** Whether the transport or the server is at fault, and not the call. */
export function isServerFault(answer: UpstreamAnswer): boolean {
  if (answer.kind === 'lost') return answer.cause === 'timeout' || answer.cause === 'broken';
  return answer.kind === 'not_sent';
}

/** Counts a connection's failures in a row. Calls that were in flight together fail as one. */
export class FailureStreak {
  private failures = 0;
  /** Read it when sending a call, and hand it back with the answer. */
  round = 0;

  /** Answers whether the connection is now to be paused. */
  count(answer: UpstreamAnswer, round: number): boolean {
    if (!isServerFault(answer)) {
      this.failures = 0;
      return false;
    }
    if (round !== this.round) return false;
    this.round += 1;
    this.failures = (this.failures + 1) % FAILURES_TO_PAUSE;
    return this.failures === 0;
  }
}
