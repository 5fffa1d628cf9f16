import type { Operation } from '@toolgate/contracts/operation';
import type { ServiceName } from '@toolgate/contracts/primitives';
import { z } from 'zod';

/** A record as it travels. Without a value, it was removed. */
export interface RecordChange {
  kind: string;
  workspace: string;
  id: string;
  value?: unknown;
}

/** Each owner numbers its commits without gaps, so a reader can tell if it missed one. */
export interface Commit {
  owner: ServiceName;
  version: number;
  changes: RecordChange[];
}

const SnapshotRequest = z.object({ kinds: z.array(z.string()) });

/** Gives every record of those kinds, as of one version. */
export function snapshotOf(
  owner: ServiceName,
): Operation<typeof SnapshotRequest, z.ZodType<Commit>> {
  return {
    name: 'snapshot',
    summary: 'Read all records of some kinds, to rebuild a read model',
    service: owner,
    input: SnapshotRequest,
    output: z.custom<Commit>(),
    timeoutMs: 30_000,
  };
}
