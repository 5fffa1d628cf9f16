import { SYSTEM } from '@toolgate/contracts/primitives';
import type { RestorePruner } from '@toolgate/service';
import { switched, TRIGGERS } from './records';

const WHY =
  'Its signing secret was replaced or removed after the backup that Toolgate was restored from. ' +
  'Give it the present secret before you switch it on.';

/** A webhook's secret can start its agent's runs, so a retired one must not work after a restore. */
export const pruneRestoredData: RestorePruner = {
  async run({ restored: { records }, newer, reportEnded }) {
    if (newer === undefined) return;
    for (const { value: trigger, ...place } of await records.listEverywhere(TRIGGERS)) {
      const later = await newer.records.get(TRIGGERS, place.workspace, place.id);
      if (
        !trigger.webhook ||
        (later?.webhook && later.secret_chosen?.at === trigger.secret_chosen?.at)
      )
        continue;
      const off = { ...trigger, ...switched(false, SYSTEM), off_because: WHY };
      await records.change(SYSTEM, (change) =>
        change.set(TRIGGERS, place, off, { action: 'trigger.disabled' }),
      );
      reportEnded('webhook secrets of triggers', place);
    }
  },
};
