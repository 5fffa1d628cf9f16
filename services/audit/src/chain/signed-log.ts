import { setTimeout as sleep } from 'node:timers/promises';
import type { Verification } from '@toolgate/contracts/audit';
import type { AuditLog } from './audit-log';
import type { Head, Segment } from './chain';
import { ChainCheck } from './chain-check';
import { digestOf, type Checkpoint } from './checkpoint';
import type { Checkpoints } from './checkpoints';

/** Verifying rests this long after working as long, since live calls may share its process. */
const TURN_MS = 2;

/** A stretch of a log. Its last checkpoint may be earlier than its last entry. */
export interface Stretch {
  /** The first entry of its first segment. */
  from: number;
  through: number;
  signedThrough: number;
}

/** The audit log together with its checkpoints. */
export class SignedLog {
  private readonly signed = new Map<string, number>();

  constructor(
    private readonly log: AuditLog,
    readonly checkpoints: Checkpoints,
  ) {}

  async signAll(isDeleted: (workspace: string) => boolean): Promise<void> {
    for await (const { workspace, ...head } of this.log.everyHead()) {
      if (this.signed.get(workspace) === head.sequence || isDeleted(workspace)) continue;
      await this.checkpoints.advance(workspace, head);
      this.signed.set(workspace, head.sequence);
    }
  }

  async sign(workspace: string): Promise<Checkpoint | undefined> {
    return this.checkpoints.advance(workspace, await this.log.headOf(workspace));
  }

  /** Read in this order, nothing that is appended meanwhile can look like a fault. */
  async endOf(workspace: string): Promise<{ head: Head; newest?: Checkpoint; whole: Stretch }> {
    const newest = await this.checkpoints.newest(workspace);
    const lastBegun = await this.log.lastSegmentStart(workspace);
    const head = await this.log.headOf(workspace);
    const through = Math.max(head.sequence, lastBegun);
    return { head, newest, whole: { from: 0, through, signedThrough: newest?.sequence ?? 0 } };
  }

  /** Segments in order, with each checkpoint after the segment that it ends. */
  async *read(workspace: string, stretch: Stretch): AsyncIterable<Segment | Checkpoint> {
    const { from, through, signedThrough } = stretch;
    const checkpoints = this.checkpoints.between(workspace, from - 1, signedThrough);
    try {
      let next = await checkpoints.next();
      for await (const segment of this.log.segmentsOf(workspace, from, through)) {
        for (; next && next.sequence < segment.first; next = await checkpoints.next()) yield next;
        yield segment;
      }
      for (; next; next = await checkpoints.next()) yield next;
    } finally {
      await checkpoints.close();
    }
  }

  async verify(workspace: string, expected?: string): Promise<Verification> {
    const { head, newest, whole } = await this.endOf(workspace);
    const check = new ChainCheck(workspace, this.checkpoints.trusted, expected);
    let restedAt = performance.now();
    for await (const item of this.read(workspace, whole)) {
      if ('lines' in item) check.takeEntries(item.lines);
      else check.takeCheckpoint(item);
      if (check.hasFailed) break;
      if (performance.now() - restedAt < TURN_MS) continue;
      await sleep(TURN_MS);
      restedAt = performance.now();
    }
    return check.finish({ head, checkpoint: digestOf(newest) });
  }
}
