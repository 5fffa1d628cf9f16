import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Job } from './job';

const LOOK_EVERY_MS = 100;
const REVIEWS_AT_ONCE = 8;
const LONGEST_REST_MS = 2 * SECOND_MS;

export interface Reviewer {
  isClear(job: Job): boolean;
  /** Tries once to clear the call or to set its `refusal`. It never fails. */
  review(job: Job): Promise<unknown>;
}

/**
 * Ends the waits of calls that are refused meanwhile. Each call is checked before it leaves anyway,
 * so this goes gently: a long queue must not keep policy from the calls that could leave now.
 */
export class Waits {
  /** The waiting calls, each with the function that ends its wait. */
  private readonly waiting = new Map<Job, () => void>();
  private looking?: NodeJS.Timeout;
  private isReviewing = false;

  constructor(private readonly reviewer: Reviewer) {}

  during<Result>(job: Job, work: Promise<Result>): Promise<Result | undefined> {
    this.looking ??= setInterval(() => this.look(), LOOK_EVERY_MS).unref();
    return new Promise<Result | undefined>((resolve, reject) => {
      this.waiting.set(job, () => resolve(undefined));
      work.then(resolve, reject);
    }).finally(() => this.waiting.delete(job));
  }

  private look(): void {
    const doubtful: Job[] = [];
    for (const [job, endWait] of this.waiting) {
      if (this.reviewer.isClear(job)) continue;
      if (job.refusal) endWait();
      else doubtful.push(job);
    }
    if (doubtful.length > 0 && !this.isReviewing) void this.reviewAndRest(doubtful);
    if (this.waiting.size > 0) return;
    clearInterval(this.looking);
    this.looking = undefined;
  }

  /** Sleeps as long as its last pass took, so frequent changes of settings cannot keep policy busy. */
  private async reviewAndRest(jobs: Job[]): Promise<void> {
    this.isReviewing = true;
    const startedAt = performance.now();
    const remaining = jobs.values();
    const reviewRemaining = async (): Promise<void> => {
      for (const job of remaining) if (this.waiting.has(job)) await this.reviewer.review(job);
    };
    await Promise.all(Array.from({ length: REVIEWS_AT_ONCE }, reviewRemaining));
    const restMs = Math.min(performance.now() - startedAt, LONGEST_REST_MS);
    await sleep(restMs, undefined, { ref: false });
    this.isReviewing = false;
  }
}
