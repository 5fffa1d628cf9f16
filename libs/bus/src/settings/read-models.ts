import type { RecordKind } from '@toolgate/contracts/primitives';
import { RecordTable } from './record-table';
import type { SettingsFollower } from './settings-follower';

/**
 * The records that one service reads. Services in one process share the stored copies, but a kind
 * that a service has not declared is refused, as it is where the service runs alone.
 */
export class ReadModels extends RecordTable {
  constructor(
    private readonly follower: SettingsFollower,
    kinds: RecordKind<unknown>[],
  ) {
    super(kinds, follower.table);
  }

  /** The last change that is in place. */
  get sequence(): number {
    return this.follower.sequence;
  }

  /** Resolves once every change that was stored before this call is in place. */
  readonly confirm = (): Promise<void> => this.follower.confirm();

  /** If this is false, wait for `confirm` before acting on what was sent at that sequence. */
  isCurrent(needed?: number): boolean {
    return this.follower.isCurrent(needed);
  }

  hasChangedSince(workspace: string, sequence: number): boolean {
    return this.follower.hasChangedSince(workspace, sequence);
  }

  /** For the whole process. */
  stop(): void {
    this.follower.stop();
  }
}
