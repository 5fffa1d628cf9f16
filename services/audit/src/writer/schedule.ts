import { setTimeout as sleep } from 'node:timers/promises';
import { waitAtMost, type Cleanup, type ServiceContext } from '@toolgate/service';
import type { Recorder } from './recorder';

/** Long enough for most calls to be stored whole, with one write. A read does not wait for it. */
const COMMIT_AFTER_MS = 50;

/** Much of a commit's cost is fixed, so under steady traffic they are this far apart. */
const COMMIT_EVERY_MS = 250;

/** What a last commit leaves undone stays on the stream for the next writer. */
const LAST_COMMIT_MS = 1000;

/** Commits whenever there is something to record, and sets no timer while there is not. */
export function keepRecording({ log }: ServiceContext, recorder: Recorder): Cleanup {
  const stopping = new AbortController();
  const { signal } = stopping;
  const warn = (err: unknown): void => log.warn({ err }, 'A commit failed');
  let startedAt = -Infinity;

  async function untilDue(): Promise<boolean> {
    await recorder.untilBusy(signal);
    const restMs = Math.max(COMMIT_AFTER_MS, startedAt + COMMIT_EVERY_MS - performance.now());
    return sleep(recorder.isHeavy ? 0 : restMs, true, { signal });
  }

  async function loop(): Promise<void> {
    while (await untilDue().catch(() => false)) {
      startedAt = performance.now();
      await recorder.runOnce().catch(warn);
    }
  }

  const looping = loop();
  return async () => {
    stopping.abort();
    await looping;
    // So that a backup of a stopped Toolgate holds its last calls.
    if (recorder.position) await waitAtMost(LAST_COMMIT_MS, recorder.recordAll().catch(warn));
  };
}
