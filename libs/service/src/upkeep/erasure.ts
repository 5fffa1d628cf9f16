import { coalesce } from '@toolgate/bus';
import { eraseCopiesIn } from '@toolgate/contracts/audit';
import { DEPLOYMENT, MINUTE_MS } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import type { Service, ServiceContext } from '../service';

/** Calls that were under way may still write, so erasing goes on until none can be left. */
const SETTLE_MS = 15 * MINUTE_MS;

/** Erases this service's part of each deleted workspace. */
export function eraseDeletedWorkspaces(context: ServiceContext): void {
  const { database, log, models, records } = context;
  const settled = new Set<string>();

  const runOnce = coalesce(async () => {
    for (const { workspace, at } of models.list(ERASURES, DEPLOYMENT).values()) {
      if (settled.has(workspace)) continue;
      const _id = `erased ${workspace}`;
      if (await database.facts.findOne({ _id })) {
        settled.add(workspace);
        continue;
      }
      const isLastRound = Date.now() - Date.parse(at) > SETTLE_MS;
      for (const work of context.beforeErasing) await work(workspace);
      await records.erase(workspace);
      await database.erase(workspace);
      if (isLastRound) await database.settle(_id, true);
    }
  });

  let erasing: Promise<void> | undefined;
  models.watch(ERASURES, () => {
    erasing = runOnce().catch((err: unknown) => {
      log.warn({ err }, 'Erasing a workspace will be tried again');
    });
  });
  context.onStop(() => erasing);
  context.every(MINUTE_MS, runOnce);
}

/** Lets the audit service have this one erase its part of a call. */
export function serveCopyErasure({ name, eraseCopies }: Service, context: ServiceContext): void {
  if (eraseCopies === undefined) return;
  context.serve(eraseCopiesIn(name), async (copies, { workspace }) => {
    await eraseCopies(context.database, { ...copies, workspace });
    return {};
  });
}
