import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { WriteWatch } from '@toolgate/durable';
import type { mongo } from 'mongoose';

export const LOOK_FOR_IDLE_MS = 5 * SECOND_MS;

/** Long enough for a checkpoint to have taken in the last write. */
const IDLE_AFTER_MS = 25 * SECOND_MS;

const WHILE_IDLE = {
  // No checkpoints.
  syncdelay: 0,
  // The longest pause between flushes of the journal that nobody asked for.
  journalCommitInterval: 500,
  // Freed memory goes back to the system, at this many bytes a second. Not every build has it.
  tcmallocReleaseRate: 10_000_000,
};

/**
 * Makes a job that pauses an embedded MongoDB's checkpoints while nothing is written, since each
 * writes to the disk even then. No data depends on them: they only shorten recovery from the journal.
 */
export async function idleCheckpointPauser(
  admin: mongo.Db,
  writes: WriteWatch,
): Promise<() => Promise<void>> {
  const parameters = await admin.command({ getParameter: '*' });
  const known = Object.entries(WHILE_IDLE).filter(([name]) => name in parameters);
  const whileIdle = Object.fromEntries(known);
  const usual = Object.fromEntries(known.map(([name]) => [name, parameters[name]]));
  let seenWrite: string | undefined;
  let writtenAt = performance.now();
  let inForce = usual;

  return async () => {
    const lastWrite = await writes.lastWrite();
    if (lastWrite !== seenWrite) writtenAt = performance.now();
    seenWrite = lastWrite;
    const wanted = performance.now() - writtenAt >= IDLE_AFTER_MS ? whileIdle : usual;
    if (wanted === inForce) return;
    await admin.command({ setParameter: 1, ...wanted });
    inForce = wanted;
  };
}
