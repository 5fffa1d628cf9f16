import { startApprovedRun, type CallItem } from '@toolgate/bus';
import { keyOf, NO_GATEWAY, type Answer, type Finished } from '@toolgate/contracts/calls';
import { SECOND_MS } from '@toolgate/contracts/common';
import { problem } from '@toolgate/contracts/errors';
import { digestArguments, type ServiceContext } from '@toolgate/service';
import { hintChange } from './changes';
import { proofOf } from './proof';
import { argumentsId, whyWithdrawn, type Proposal } from './proposal';
import { intoSlices } from './slices';
import { ROUND_SIZE, type ProposalStore } from './store';

const FIRST_PAUSE_MS = 2 * SECOND_MS;
const LONGEST_PAUSE_MS = 15 * SECOND_MS;
const BACKOFF = 1.25;

/** When to publish again, after so many times. */
export function afterRelays(relays: number, now: number): Partial<Proposal> {
  const pauseMs = Math.min(FIRST_PAUSE_MS * BACKOFF ** (relays - 1), LONGEST_PAUSE_MS);
  return { relays, not_before: now + Math.round(pauseMs) };
}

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
 * A proposal is its own outbox. What follows from its answer is published until the call stream
 * shows the effect, which also parks an approved call while policy has it wait out a limit.
 */
export class Relay {
  constructor(
    private readonly context: ServiceContext,
    private readonly store: ProposalStore,
  ) {}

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

  async runOnce(now: number): Promise<void> {
    let due: Proposal[];
    do {
      due = await this.store.findDueToRelay(now);
      for (const slice of intoSlices(due, ({ edited, proposed }) => (edited ?? proposed).bytes)) {
        await Promise.all(slice.map((proposal) => this.publishAgain(proposal, now)));
      }
    } while (due.length === ROUND_SIZE);
  }

  private async publishAgain(proposal: Proposal, now: number): Promise<void> {
    const next = afterRelays((proposal.relays ?? 0) + 1, now);
    if (await this.store.claimRelay(proposal, next)) await this.publish(proposal);
  }

  private async request(proposal: Proposal): Promise<CallItem> {
    const { call, edited, proposed } = proposal;
    const id = argumentsId(proposal, edited ? 'edited' : 'proposed');
    const body = (await this.store.readArguments([id])).get(id);
    const { digest } = edited ?? proposed;
    if (body === undefined || digestArguments(body) !== digest) return finished(proposal, ALTERED);

    const approved = proofOf(proposal, proposal.answer as Answer);
    const settings_sequence = this.context.models.sequence;
    const { traceparent, tracestate, end } = startApprovedRun(call);
    end({ callId: call.id });
    const header = {
      ...call,
      gateway: NO_GATEWAY,
      traceparent,
      tracestate,
      settings_sequence,
      approved,
    };
    return { event: { type: 'requested', call: header }, body };
  }
}
