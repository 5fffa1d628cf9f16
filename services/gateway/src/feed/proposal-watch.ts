import { coalesce } from '@toolgate/bus';
import {
  listProposalStates,
  readProposal,
  type Approval,
  type ProposalState,
} from '@toolgate/contracts/approval';
import { MINUTE_MS, SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';

/** How far to look back: a change is stored after its timestamp, which is by another clock. */
const MARGIN_MS = MINUTE_MS;
const READS_AT_ONCE = 16;

/** Reports each change of one workspace's proposals, read once however many subscribe. */
export class ProposalWatch {
  /** Every change up to this time has been reported. */
  completeAt = Date.now();
  /** Once this resolves, every later change of a proposal is reported. */
  readonly started: Promise<void>;

  private readonly system: Caller;
  private readonly versions = new Map<string, string>();
  private readonly unread = new Set<string>();

  constructor(
    private readonly context: ServiceContext,
    workspace: string,
    private readonly report: (state: ProposalState, approval: Approval) => void,
  ) {
    this.system = { ...SYSTEM, workspace };
    this.started = this.statesSince(this.completeAt).then((states) => {
      for (const { id, version } of states) this.versions.set(id, version);
    });
    this.started.catch(() => undefined);
  }

  statesSince(time: number): Promise<ProposalState[]> {
    return this.context.ask(listProposalStates, this.system, { since: time - MARGIN_MS });
  }

  hint(id: string): void {
    this.unread.add(id);
    this.readChanged().catch((err: unknown) => {
      this.context.log.warn({ err }, 'A change of a proposal will be read again');
    });
  }

  /** Finds the changes whose hints were lost. */
  async runOnce(now: number): Promise<void> {
    await this.started;
    const old = new Set(this.versions.keys());
    for (const { id, version } of await this.statesSince(this.completeAt)) {
      old.delete(id);
      if (this.versions.get(id) !== version) this.unread.add(id);
    }
    for (const id of old) this.versions.delete(id);
    await this.readChanged();
    this.completeAt = now;
  }

  /** One run at a time, so that an older state never follows a newer one. */
  private readonly readChanged = coalesce(async (): Promise<void> => {
    await this.started;
    const ids = [...this.unread];
    this.unread.clear();
    while (ids.length > 0) {
      const changes = await Promise.all(
        ids
          .splice(0, READS_AT_ONCE)
          .map((id) => this.context.ask(readProposal, this.system, { id })),
      );
      for (const { state, approval } of changes) {
        if (this.versions.get(state.id) === state.version) continue;
        this.versions.set(state.id, state.version);
        this.report(state, approval);
      }
    }
  });
}
