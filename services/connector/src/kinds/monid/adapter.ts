import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { Restore, ServiceContext } from '@toolgate/service';
import type { Adapter, MonidSetup } from '../../adapter';
import { serveMonid, serveMonidKey } from './operations';
import { PaidRuns } from './paid-runs';
import { RunClaims } from './run-claims';
import { MonidUpstream } from './upstream';

/**
 * Open claims need nothing: they fall due, and end as after any crash. But billing may not have
 * heard of the paid runs that ended just before the backup, so those are reported again.
 */
async function afterRestore(context: ServiceContext, { taken_at }: Restore): Promise<void> {
  const claims = await RunClaims.open(context.database);
  await claims.reopenClosedSince(taken_at - MINUTE_MS);
}

export const monidAdapter: Adapter<MonidSetup> = {
  describe: ({ base_url }) => ({
    worker_group: 'shared',
    host: new URL(base_url).host,
    badge: 'third_party',
  }),
  secrets: ({ api_key }) => [api_key],
  open: async (setup, context) => new MonidUpstream(setup, context),
  startPaidCalls: PaidRuns.open,
  storage: { afterRestore },

  start(context, stored, open) {
    serveMonid(context, stored, open);
    serveMonidKey(context, stored);
  },
};
