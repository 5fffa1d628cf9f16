import type { Cancellations } from '@toolgate/bus';
import { removalOf } from '@toolgate/contracts/calls';
import { FORMER_AGENTS, FORMER_CONNECTIONS, FORMER_KEYS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { Proposal } from './proposal';
import type { Relay } from './relay';
import { ROUND_SIZE, type ProposalStore } from './store';

/** Removals that come together share a sweep. */
const SWEEP_DELAY_MS = 100;

export function withdrawnAt(at: number): Partial<Proposal> {
  return { status: 'withdrawn', collected: true, call_status: 'declined', ended_at: at };
}

/** Withdraws the proposals whose agent, connection or key is gone, or whose call was cancelled. */
export class Withdrawals {
  private constructor(
    private readonly context: ServiceContext,
    private readonly store: ProposalStore,
    private readonly relay: Relay,
    private readonly cancellations: Cancellations,
    private readonly workspacesToSweep: Set<string>,
  ) {}

  /** Its watchers first replay what is stored, which covers removals while approval was down. */
  static async open(
    context: ServiceContext,
    store: ProposalStore,
    relay: Relay,
  ): Promise<Withdrawals> {
    const workspaces = new Set<string>();
    let wake: (() => void) | undefined = undefined;
    function sweepSoon(workspace: string): void {
      workspaces.add(workspace);
      wake?.();
    }
    for (const kind of [FORMER_AGENTS, FORMER_CONNECTIONS, FORMER_KEYS]) {
      context.models.watch(kind, ({ workspace }) => sweepSoon(workspace));
    }
    const cancellations = await context.bus.followCancellations((cancellation) => {
      if (cancellation.even_if_approved) sweepSoon(cancellation.workspace);
    });
    context.onStop(() => cancellations.stop());
    const withdrawals = new Withdrawals(context, store, relay, cancellations, workspaces);
    wake = context.onDemand(SWEEP_DELAY_MS, () => withdrawals.runOnce());
    wake();
    return withdrawals;
  }

  async runOnce(): Promise<void> {
    for (const workspace of [...this.workspacesToSweep]) {
      this.workspacesToSweep.delete(workspace);
      await this.sweep(workspace).catch((error: unknown) => {
        this.workspacesToSweep.add(workspace);
        throw error;
      });
    }
  }

  /** For a proposal that is new, or about to be approved. Answers whether it can no longer run. */
  async withdrawIfVoid(proposal: Proposal): Promise<boolean> {
    const { cancellations } = this;
    if (!cancellations.isCurrentFor(proposal.call, Date.now())) await cancellations.confirm();
    return this.withdrawIfKnownVoid(proposal);
  }

  private async withdrawIfKnownVoid(proposal: Proposal): Promise<boolean> {
    const { call, target } = proposal;
    const removal = removalOf(this.context.models, call, target.connection);
    if (removal === undefined && !this.cancellations.overrides(call)) return false;

    const now = Date.now();
    await this.relay.answer(proposal, { ...withdrawnAt(now), ...(removal && { removal }) }, now);
    return true;
  }

  private async sweep(workspace: string): Promise<void> {
    const withdrawAll = (round: Proposal[]): Promise<boolean[]> =>
      Promise.all(round.map((proposal) => this.withdrawIfKnownVoid(proposal)));
    const pending = this.store.everyPendingIn(workspace, Date.now());
    await pending.eachAsync(withdrawAll, { batchSize: ROUND_SIZE });
    await this.passOnCancellations(workspace);
  }

  /** Leaves ending an approved call to policy, which alone knows whether it has just let it run. */
  private async passOnCancellations(workspace: string): Promise<void> {
    for await (const proposal of this.store.everyUndecidedIn(workspace)) {
      if (proposal.cancelled || !this.cancellations.overrides(proposal.call)) continue;
      await this.store.amend(proposal._id, { cancelled: true });
      await this.relay.publish({ ...proposal, cancelled: true });
    }
  }
}
