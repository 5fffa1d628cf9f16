import { SYSTEM } from '@toolgate/contracts/primitives';
import type { RestorePruner } from '@toolgate/service';
import { ERASED_CALLS, markErased, placeOf } from '../erasure/erased-calls';

/** Repeats later erasures, even of calls that the backup lacks: it may still hold their runs. */
export const pruneRestoredData: RestorePruner = {
  // `LogHistory` tells by it whether the replaced data is newer than the backup.
  reads: ['log'],

  async run({ restored: { records }, replaced, eraseCopies, reportEnded }) {
    const erased = (await replaced?.records.listEverywhere(ERASED_CALLS)) ?? [];
    for (const { workspace, id, value: copies } of erased) {
      if (await records.get(ERASED_CALLS, workspace, id)) continue;
      await records.change(SYSTEM, (change) => markErased(change, copies));
      await eraseCopies(copies);
      reportEnded('calls’ arguments and results', placeOf(copies));
    }
  },
};
