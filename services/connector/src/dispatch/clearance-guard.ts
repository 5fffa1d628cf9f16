import { setTimeout as sleep } from 'node:timers/promises';
import type { Cancellations } from '@toolgate/bus';
import { recheckCall } from '@toolgate/contracts/policy';
import { SECOND_MS, SYSTEM } from '@toolgate/contracts/primitives';
import { waitAtMost, type ServiceContext } from '@toolgate/service';
import { Slots } from '../adapter';
import type { Worker } from '../open-connections/worker';
import { isPastDeadline, type Job } from './job';
import { unsent } from './outcome';
import { Waits } from './waits';

const RETRY_MS = 500;
const MAX_QUESTIONS_AT_ONCE = 64;

/** If settings keep changing while policy is asked, this many prompt answers are enough. */
const ENOUGH_ANSWERS = 3;
const PROMPT_MS = 250;

/** Less than the grace of a claim, after which the sweeper would call the outcome unknown. */
const LAST_CHECK_MS = 3 * SECOND_MS;

const UNCHECKED = unsent('unavailable', {
  why: 'Toolgate could not confirm that this call was still allowed, so it was not sent.',
});

/**
 * Keeps a call from leaving once it is cancelled, or the settings no longer allow it. It judges
 * nothing itself: it asks policy again whenever the call's workspace has changed.
 */
export class ClearanceGuard {
  private readonly checks = new Map<Job, Promise<true>>();
  private readonly questions = new Slots(MAX_QUESTIONS_AT_ONCE, Infinity);
  private readonly waits = new Waits({
    isClear: (job) => this.isClear(job),
    review: (job) => this.attempt(job),
  });

  constructor(
    private readonly context: ServiceContext,
    private readonly worker: Worker,
    private readonly cancellations: Cancellations,
  ) {}

  /** True if nothing has happened that could stop the call. It only compares what is in memory. */
  isClear(job: Job): boolean {
    const { call } = job;
    if (this.cancellations.covers(call)) job.refusal ??= unsent('cancelled');
    if (job.refusal !== undefined) return false;
    const { models } = this.context;
    return (
      models.isCurrent() &&
      !models.hasChangedSince(call.workspace, job.clearedAt) &&
      this.cancellations.isCurrentFor(call, Date.now())
    );
  }

  /** Ends with the call cleared, or its `refusal` set. It waits out an outage until the deadline. */
  check(job: Job): Promise<true> {
    let checking = this.checks.get(job);
    if (checking === undefined) {
      checking = this.untilKnown(job).finally(() => this.checks.delete(job));
      this.checks.set(job, checking);
    }
    return checking;
  }

  /** For the moment of sending, when the call may be claimed and cannot wait long. */
  async mayLeave(job: Job): Promise<boolean> {
    if (this.isClear(job)) return true;
    if (!(await waitAtMost(LAST_CHECK_MS, this.check(job)))) job.refusal ??= UNCHECKED;
    return job.refusal === undefined;
  }

  /** Waits for `work`, and answers with nothing as soon as the call is refused. */
  during<Result>(job: Job, work: Promise<Result>): Promise<Result | undefined> {
    return this.waits.during(job, work);
  }

  private async untilKnown(job: Job): Promise<true> {
    let promptAnswers = 0;
    let hasFailed = false;
    while (!this.isClear(job) && job.refusal === undefined && promptAnswers < ENOUGH_ANSWERS) {
      if (isPastDeadline(job, Date.now()) || this.worker.isClosed) {
        job.refusal = hasFailed || this.worker.isClosed ? UNCHECKED : unsent('expired');
        break;
      }
      const attempt = await this.attempt(job);
      if (attempt === 'prompt') promptAnswers += 1;
      if (attempt === 'failed') hasFailed = true;
    }
    return true;
  }

  private async attempt(job: Job): Promise<'prompt' | 'tried' | 'failed'> {
    try {
      await this.catchUp(job);
      return (await this.askPolicy(job)) ? 'prompt' : 'tried';
    } catch (err) {
      this.context.log.debug({ err, call_id: job.call.id }, 'A call will be checked again');
      await sleep(RETRY_MS);
      return 'failed';
    }
  }

  private async catchUp({ call }: Job): Promise<void> {
    const { models } = this.context;
    if (!this.cancellations.isCurrentFor(call, Date.now())) await this.cancellations.confirm();
    if (!models.isCurrent()) await models.confirm();
  }

  /** Asks only if the settings have changed. It is true for an answer that came promptly. */
  private async askPolicy(job: Job): Promise<boolean> {
    const { ask, models } = this.context;
    const { call, target, body } = job;
    if (!models.hasChangedSince(call.workspace, job.clearedAt)) return false;
    if ((await this.questions.take(job.deadline)) !== 'taken') return false;

    const { sequence } = models;
    const askedAt = Date.now();
    const question = { call, connection: target.connection, body };
    const { error } = await ask(
      recheckCall,
      { ...SYSTEM, workspace: call.workspace },
      question,
    ).finally(() => this.questions.release());
    if (error) job.refusal ??= unsent(error.code, error);
    else job.clearedAt = sequence;
    return Date.now() - askedAt < PROMPT_MS;
  }
}
