import type { RecordChange } from '@toolgate/bus';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { Change, type StoredRecords } from './change';

/** Finds out which shared records `work` would write. Nothing is stored, audited or published. */
export async function rehearse(
  stored: StoredRecords,
  work: (change: Change) => Promise<unknown>,
): Promise<{ changes: RecordChange[] }> {
  const change = new Change(stored, SYSTEM);
  await work(change);
  return { changes: change.sharedWrites() };
}
