import type { Proposal } from './proposal';
import type { Relay } from './relay';
import { ROUND_SIZE, type ProposalStore } from './store';

/** Ends the proposals that nobody answered in time. */
export class Sweeper {
  constructor(
    private readonly store: ProposalStore,
    private readonly relay: Relay,
  ) {}

  async runOnce(now: number): Promise<void> {
    let overdue: Proposal[];
    do {
      overdue = await this.store.findOverdue(now);
      await Promise.all(overdue.map((proposal) => this.lapse(proposal)));
    } while (overdue.length === ROUND_SIZE);
  }

  private async lapse(proposal: Proposal): Promise<void> {
    const lapsed = await this.store.lapse(proposal, await this.relay.firstRetry());
    if (lapsed) await this.relay.publish(lapsed);
  }
}
