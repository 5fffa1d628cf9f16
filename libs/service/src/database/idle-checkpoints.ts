import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { WriteWatch } from '@toolgate/durable';
import type { mongo } from 'mongoose';

export const LOOK_FOR_IDLE_MS = 5 * SECOND_MS;

/** Long enough for a checkpoint to have taken in the last write. */
const IDLE_AFTER_MS = 25 * SECOND_MS;

/** No checkpoints, and the longest pause between flushes of the journal that nobody asked for. */
const WHILE_IDLE = { syncdelay: 0, journalCommitInterval: 500 };

/**
 * Makes a job that pauses an embedded MongoDB's checkpoints while nothing is written, since each
 * writes to the disk even then. No data depends on them: they only shorten recovery from the journal.
 */
export async function idleCheckpointPauser(
  admin: mongo.Db,
  writes: WriteWatch,
): Promise<() => Promise<void>> {
  const { syncdelay, journalCommitInterval } = await admin.command({ getParameter: '*' });
  const usual = { syncdelay, journalCommitInterval };
  let seenWrite: string | undefined;
  let writtenAt = performance.now();
  let inForce = usual;

  return async () => {
    const lastWrite = await writes.lastWrite();
    if (lastWrite !== seenWrite) writtenAt = performance.now();
    seenWrite = lastWrite;
    const wanted = performance.now() - writtenAt >= IDLE_AFTER_MS ? WHILE_IDLE : usual;
    if (wanted === inForce) return;
    await admin.command({ setParameter: 1, ...wanted });
    inForce = wanted;
  };
}
