import type {
  Approval,
  ApprovalStatus,
  approve,
  decline,
  restateAmount,
} from '@toolgate/contracts/approval';
import { mayCollect } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { neededAccountOf } from './account';
import { checkEdit, type Edit } from './edit';
import { statusAt, whyWithdrawn, type Proposal } from './proposal';
import { mayAnswer, type Queue } from './queue';
import type { Relay } from './relay';
import { assertNotStopped } from './stops';
import type { ProposalStore } from './store';
import { withdrawnAt, type Withdrawals } from './withdrawals';

const ENDINGS: Partial<Record<ApprovalStatus, string>> = {
  approved: 'This proposal was already approved.',
  declined: 'This proposal was already declined.',
  lapsed: 'This proposal has lapsed.',
};

function assertPending(proposal: Proposal, now: number): void {
  const status = statusAt(proposal, now);
  const why = status === 'withdrawn' ? whyWithdrawn(proposal) : ENDINGS[status];
  if (why !== undefined) throw new ToolgateError('already_answered', { why });
}

/** The three ways in which somebody ends a proposal's wait. */
export class Answers {
  constructor(
    private readonly context: ServiceContext,
    private readonly store: ProposalStore,
    private readonly queue: Queue,
    private readonly relay: Relay,
    private readonly withdrawals: Withdrawals,
  ) {}

  async approve(input: ParsedInputOf<typeof approve>, caller: Caller): Promise<Approval> {
    const proposal = await this.findAnswerable(input.id, caller);
    if (await this.withdrawals.withdrawIfVoid(proposal)) {
      assertPending(await this.queue.findVisible(input.id, caller), Date.now());
    }
    await assertNotStopped(this.context, this.store, proposal, caller);
    const account = neededAccountOf(this.context.models, proposal, caller.id);
    const edit =
      input.arguments && (await checkEdit(this.context, proposal, input.arguments, caller));
    const at = Date.now();
    const answer = { by: caller.id, at, reason: input.reason };
    const changes = { status: 'approved', answer, account, edited: edit?.info } as const;
    return this.settle(proposal, changes, at, edit);
  }

  async restate(
    input: ParsedInputOf<typeof restateAmount>,
    caller: Caller,
  ): Promise<OutputOf<typeof restateAmount>> {
    const proposal = await this.findAnswerable(input.id, caller);
    const edit = await checkEdit(this.context, proposal, input.arguments, caller);
    return { amount: (edit?.info ?? proposal.proposed).amount };
  }

  async decline({ id, reason }: ParsedInputOf<typeof decline>, caller: Caller): Promise<Approval> {
    const proposal = await this.findAnswerable(id, caller);
    const at = Date.now();
    const answer = { by: caller.id, at, reason };
    const end = { call_status: 'declined', ended_at: at } as const;
    return this.settle(proposal, { status: 'declined', answer, ...end }, at);
  }

  async withdraw(proposal: Proposal, caller: Caller): Promise<Approval> {
    const at = Date.now();
    assertPending(proposal, at);
    const shown = await this.settle(proposal, withdrawnAt(at), at);
    if (mayCollect(caller, proposal.call)) return shown;
    const withheld = 'It was made for a person with another key.';
    return { ...shown, arguments: undefined, amount: undefined, summary: withheld, why: withheld };
  }

  private async findAnswerable(id: string, caller: Caller): Promise<Proposal> {
    const proposal = await this.queue.findVisible(id, caller);
    if (!mayAnswer(caller, proposal)) {
      throw new ToolgateError('forbidden', {
        why: `Only the tool’s approvers may answer: ${proposal.approvers?.join(', ')}.`,
        next_step: 'Ask one of them to answer it.',
      });
    }
    assertPending(proposal, Date.now());
    return proposal;
  }

  private async settle(
    proposal: Proposal,
    changes: Partial<Proposal>,
    now: number,
    edit?: Edit,
  ): Promise<Approval> {
    const settled = await this.relay.answer(proposal, changes, now, edit?.json);
    if (settled === null) throw new ToolgateError('already_answered');
    return this.queue.show(settled, now);
  }
}
