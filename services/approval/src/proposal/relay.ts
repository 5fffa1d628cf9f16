import { startApprovedRun, type CallItem } from '@toolgate/bus';
import { keyOf, NO_GATEWAY, type Answer, type Finished } from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import { digestArguments, type ServiceContext } from '@toolgate/service';
import { hintChange } from './changes';
import { argumentsId, proofOf, whyWithdrawn, type Proposal } from './proposal';
import { MAX_BATCH_BYTES, ROUND_SIZE, type ProposalStore } from './store';

const BACKOFF: Backoff = { firstMs: 2 * SECOND_MS, factor: 1.25, longestMs: 15 * SECOND_MS };

const bytesOf = ({ edited, proposed }: Proposal): number => (edited ?? proposed).bytes;

type Ending = Pick<Finished, 'status' | 'error' | 'answer'>;

const ALTERED: Ending = {
  status: 'failed',
  error: problem('internal', {
    why: 'The stored arguments are not those that were approved, so Toolgate will not send them.',
  }),
};

function endingOf(proposal: Proposal): Ending {
  const { status, answer } = proposal;
  if (status === 'lapsed') return { status: 'expired', error: problem('lapsed') };
  if (status === 'withdrawn') {
    return { status: 'declined', error: problem('withdrawn', { why: whyWithdrawn(proposal) }) };
  }
  const why = answer?.reason ? `A person declined this call: ${answer.reason}` : undefined;
  return { status: 'declined', error: problem('declined', { why }), answer };
}

function finished({ _id, call, ended_at }: Proposal, ending: Ending): CallItem {
  const key = { ...keyOf(call), gateway: NO_GATEWAY };
  const at = ended_at ?? Date.now();
  return { event: { type: 'finished', call: key, at, approval_id: _id, ...ending } };
}

/**
 * Publishes an answered proposal's event, and repeats that until the call stream shows its effect.
 * The repeats also keep an approved call alive while it waits out a rate limit.
 */
export class Relay {
  constructor(
    private readonly context: ServiceContext,
    private readonly store: ProposalStore,
  ) {}

  /** Stores an answer and publishes it. Gives null if the proposal was answered first or lapsed. */
  async answer(
    proposal: Proposal,
    changes: Partial<Proposal>,
    now: number,
    editedJson?: string,
  ): Promise<Proposal | null> {
    const relaying = { ...changes, ...(await this.firstRetry()) };
    const answered = await this.store.answer(proposal, relaying, now, editedJson);
    if (answered) await this.publish(answered);
    return answered;
  }

  /** Ends the proposals that nobody answered in time. */
  async lapseOverdue(now: number): Promise<void> {
    let overdue: Proposal[];
    do {
      overdue = await this.store.findOverdue(now);
      await Promise.all(overdue.map((proposal) => this.lapse(proposal)));
    } while (overdue.length === ROUND_SIZE);
  }

  /** Never fails: the answer is stored, and `runOnce` comes back to it. */
  async publish(proposal: Proposal): Promise<void> {
    const { bus, log } = this.context;
    try {
      hintChange(this.context, proposal.workspace, proposal._id);
      const isApproved = proposal.status === 'approved';
      await bus.calls.publish(
        isApproved ? await this.request(proposal) : finished(proposal, endingOf(proposal)),
      );
    } catch (err) {
      log.warn({ err, call_id: proposal.call.id }, 'An answer will be published again');
    }
  }

  async runOnce(): Promise<void> {
    let due: Proposal[];
    do {
      due = await this.store.dueToRelay.findDue(ROUND_SIZE);
      for (const batch of cutIntoBatches(due, MAX_BATCH_BYTES, bytesOf)) {
        await Promise.all(batch.map((proposal) => this.publishAgain(proposal)));
      }
    } while (due.length === ROUND_SIZE);
  }

  msUntilDue(): Promise<number> {
    return this.store.dueToRelay.msUntilDue();
  }

  /** Stored with an answer, so that `runOnce` publishes it again if the first try is lost. */
  private async firstRetry(): Promise<Partial<Proposal>> {
    return { relays: 1, not_before: (await this.context.database.clock.now()) + BACKOFF.firstMs };
  }

  private async lapse(proposal: Proposal): Promise<void> {
    const lapsed = await this.store.lapse(proposal, await this.firstRetry());
    if (lapsed) await this.publish(lapsed);
  }

  private async publishAgain(proposal: Proposal): Promise<void> {
    const { relays = 0 } = proposal;
    const lease = { forMs: backoffMs(BACKOFF, relays), set: { relays: relays + 1 } };
    if (await this.store.dueToRelay.claimFound(proposal, lease)) await this.publish(proposal);
  }

  private async request(proposal: Proposal): Promise<CallItem> {
    const { call, edited, proposed } = proposal;
    const id = argumentsId(proposal, edited ? 'edited' : 'proposed');
    const body = (await this.store.readArguments([id])).get(id);
    const { digest } = edited ?? proposed;
    if (body === undefined || digestArguments(body) !== digest) return finished(proposal, ALTERED);

    const approved = proofOf(proposal, proposal.answer as Answer);
    const { traceparent, tracestate, end } = startApprovedRun(call);
    end({ callId: call.id });
    const traced = { ...call, gateway: NO_GATEWAY, traceparent, tracestate };
    const header = { ...traced, approved, settings_sequence: this.context.models.sequence };
    return { event: { type: 'requested', call: header }, body };
  }
}
