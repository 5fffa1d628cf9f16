import type { Verification } from '@toolgate/contracts/audit';
import { follow, genesisOf, type Head } from './chain';
import { digestOf, isGenuine, markOf, type Checkpoint } from './checkpoint';

/** What the end of a log must match. */
interface Ending {
  head: Head;
  /** The digest of the newest checkpoint. */
  checkpoint: string;
}

const REWRITTEN = 'The log is not the one that its checkpoints were signed for.';

/**
 * Checks a log as it streams by, in constant memory. Each checkpoint names the one before, so the
 * last one's signature vouches for them all.
 */
export class ChainCheck {
  private head: Head;
  private last?: Checkpoint;
  private fault?: Pick<Verification, 'broken_at' | 'why'>;
  private readonly expectedAt: number;

  /** `expected` is a mark that was kept elsewhere. */
  constructor(
    private readonly workspace: string,
    private readonly trusted: Set<string>,
    private readonly expected?: string,
  ) {
    this.head = genesisOf(workspace);
    this.expectedAt = Number(expected?.split(':')[0] ?? 0);
  }

  get hasFailed(): boolean {
    return this.fault !== undefined;
  }

  /** Entries as they are stored: one to a line, its hash and then its JSON. */
  takeEntries(lines: string): void {
    if (this.hasFailed) return;
    const from = this.head.sequence;
    const { head, isWhole } = follow(this.head, { lines });
    this.head = head;
    if (!isWhole) return this.failAtNext('An entry was edited, removed or moved.');
    if (this.expectedAt <= from || this.expectedAt > head.sequence) return;
    const hash = lines.split('\n')[this.expectedAt - from - 1]?.slice(0, head.hash.length) ?? '';
    if (markOf({ sequence: this.expectedAt, hash }) === this.expected) return;
    this.fault = { broken_at: 1, why: 'The log is not the one that the expected mark came from.' };
  }

  takeCheckpoint(checkpoint: Checkpoint): void {
    if (this.hasFailed) return;
    if (checkpoint.sequence > this.head.sequence) {
      return this.failAtNext('The log ends before a checkpoint that was signed for it.');
    }
    const fits =
      checkpoint.workspace === this.workspace &&
      checkpoint.previous === digestOf(this.last) &&
      markOf(checkpoint) === markOf(this.head);
    if (fits) this.last = checkpoint;
    else this.failSinceSigned(REWRITTEN);
  }

  finish({ head, checkpoint }: Ending): Verification {
    const { last } = this;
    if (this.head.sequence < Math.max(head.sequence, this.expectedAt)) {
      this.failAtNext('The log’s last entries are missing.');
    }
    if (last && !isGenuine(last, this.trusted)) {
      this.failSinceSigned(
        'The last checkpoint is not signed by this key, or one that it follows.',
      );
    }
    if (digestOf(last) !== checkpoint) {
      this.failSinceSigned('The newest checkpoint is missing: the log was cut or rewritten.');
    }
    if (markOf(this.head) !== markOf(head)) this.failSinceSigned(REWRITTEN);

    const entries = head.sequence;
    if (this.fault) return { valid: false, entries, ...this.fault };
    const signed_at = last && new Date(last.at).toISOString();
    return { valid: true, entries, signed_through: last?.sequence ?? 0, signed_at };
  }

  failAtNext(why: string): void {
    this.fault ??= { broken_at: this.head.sequence + 1, why };
  }

  /** A forger can recompute hashes, so nothing after the last good checkpoint is trusted. */
  private failSinceSigned(why: string): void {
    const good = this.last && isGenuine(this.last, this.trusted) ? this.last.sequence : 0;
    this.fault ??= { broken_at: good + 1, why };
  }
}
