import { DEPLOYMENT, SYSTEM } from '@toolgate/contracts/primitives';
import { ERASURES, WORKSPACES } from '@toolgate/contracts/workspace';
import type { RestorePruner, Restoration } from '@toolgate/service';
import { eraseWorkspace } from '../operations/workspaces';
import { endAllAccess } from './end-keys';
import { rememberAccess } from './people';
import { repeatRemovals } from './removals';
import { repeatRevocations } from './revocations';

async function repeatDeletions({ restored, replaced, reportEnded }: Restoration): Promise<void> {
  const deleted = await replaced?.records.list(ERASURES, DEPLOYMENT);
  for (const id of deleted?.keys() ?? []) {
    if (await restored.records.get(ERASURES, DEPLOYMENT, id)) continue;
    await restored.records.change(SYSTEM, (change) => eraseWorkspace(change, id));
    reportEnded('workspaces', { workspace: DEPLOYMENT, id });
  }
}

export const pruneRestoredData: RestorePruner = {
  async run(restoration) {
    const { restored, replaced, newer, endsKeys, reportEnded } = restoration;
    await repeatDeletions(restoration);
    for (const { workspace } of await restored.records.listEverywhere(WORKSPACES)) {
      await restored.records.change(SYSTEM, async (change) => {
        const report = (what: string, id: string): void => reportEnded(what, { workspace, id });
        const target = { change, workspace, report };
        if (replaced) await repeatRemovals(target, replaced.records);
        await rememberAccess(target, async () => {
          if (newer) await repeatRevocations(target, newer.records);
          if (endsKeys) await endAllAccess(target);
        });
      });
    }
  },
};
