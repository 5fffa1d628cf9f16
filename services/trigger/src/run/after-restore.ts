import { problem } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import type { StoredEvent } from '../event/store';
import { RunStore } from './store';

const RESTORED = 'Toolgate was restored from a backup, and this may have run since that was taken.';

/** Ends open runs: the restored idempotency keys are stale, so resuming could run a step twice. */
export async function afterRestore({ database }: ServiceContext): Promise<void> {
  await database
    .storedAs<StoredEvent>('events')
    .updateMany(
      { $or: [{ outcome: 'queued' }, { kept: { $exists: true } }] },
      { $set: { outcome: 'off', why: RESTORED }, $unset: { queued: true, kept: true } },
    );
  const runs = await RunStore.open(database);
  const error = problem('outcome_unknown', { why: RESTORED });
  for (let run; (run = await runs.takeAnyOpen());) {
    for (const step of run.steps) if (step.status === 'running') step.status = 'outcome_unknown';
    await runs.leave(run, { status: 'failed', error }, Date.now());
  }
}
