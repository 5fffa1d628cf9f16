import { isTooLargeToInline, randomHex, type Body } from '@toolgate/bus';
import { keyOf, type Finished, type Source } from '@toolgate/contracts/calls';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { CallSubject, Outcome, PaidCalls } from '../adapter';
import type { Claims } from './claims';
import { isSentOnce, timeoutMsOf, type Job } from './job';
import { ofRepeatedRead } from './outcome';
import type { Persist } from './persist';

/** Time for a claimant to publish an outcome after its server's time is up. */
const CLAIM_GRACE_MS = 5 * SECOND_MS;

/** Sends the call, or says why it is not sent. */
export type End = () => Outcome | Promise<Outcome>;

/** Ends each change at most once, and publishes how calls ended. */
export class Settler {
  constructor(
    private readonly context: ServiceContext,
    private readonly persist: Persist,
    private readonly claims: Claims,
    private readonly paid?: PaidCalls,
  ) {}

  /**
   * Even "nothing ran" is said of a change only under its claim: this may be a second delivery of
   * a call that another replica has sent.
   */
  async settle(job: Job, end: End): Promise<void> {
    const { bus, models } = this.context;
    const { call, target } = job;
    const needsClaim = isSentOnce(job);
    const subject = {
      call: keyOf(call),
      source: { connection: target.connection, badge: target.badge } satisfies Source,
      approval_id: call.approved?.approval_id,
    };
    if (this.paid && job.quoted_micros !== undefined) {
      return this.paid.send({
        subject,
        endpointId: target.upstream_name,
        argumentsJson: (await this.persist(() => bus.bodies.readIfKept(job.body))) ?? '{}',
        quotedMicros: job.quoted_micros,
        timeoutMs: timeoutMsOf(models, job),
        persist: this.persist,
        end(sendBy) {
          job.deadline = Math.min(job.deadline, sendBy);
          return end();
        },
      });
    }
    if (needsClaim && !(await this.claim(job, subject))) return;

    const outcome = await end();
    const { status, error, resultJson, sentAt, isSessionRestarted } =
      job.isRedelivered && !needsClaim ? ofRepeatedRead(outcome) : outcome;
    const event: Finished = {
      type: 'finished',
      call: subject.call,
      source: subject.source,
      approval_id: subject.approval_id,
      at: Date.now(),
      status,
      error,
      sent_at: sentAt,
      session_restarted: isSessionRestarted || undefined,
    };
    const result = isTooLargeToInline(resultJson)
      ? this.persist(bus.bodies.prepare(resultJson))
      : resultJson;
    // Neither the outcome nor this function may keep a large result while it is being stored.
    outcome.resultJson &&= undefined;
    return this.publish(event, result, needsClaim);
  }

  private async publish(
    event: Finished,
    result: Promise<Body> | string | undefined,
    isClaimed: boolean,
  ): Promise<void> {
    const body = typeof result === 'object' ? await result : result;
    await this.persist(() => this.context.bus.calls.publish({ event, body }));
    if (isClaimed) this.claims.closeSoon(event.call.id);
  }

  private claim(job: Job, subject: CallSubject): Promise<boolean> {
    const { id, workspace } = job.call;
    const token = randomHex(16);
    return this.persist(() => {
      const forMs = timeoutMsOf(this.context.models, job) + CLAIM_GRACE_MS;
      return this.claims.take({ _id: id, workspace, token, ...subject }, forMs);
    });
  }
}
