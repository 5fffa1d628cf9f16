import type { Adapter, MonidSetup } from '../../adapter';
import { afterRestore, serveClaimedRuns } from './after-restore';
import { serveMonidKey } from './key';
import { serveMonid } from './operations';
import { PaidRuns } from './paid-runs';
import { MonidUpstream } from './upstream';

export const monidAdapter: Adapter<MonidSetup> = {
  describe: ({ base_url }) => ({
    worker_group: 'shared',
    host: new URL(base_url).host,
    badge: 'third_party',
  }),
  secrets: ({ api_key }) => [api_key],
  open: async (setup, context) => new MonidUpstream(setup, context),
  startPaidCalls: (context, open) => PaidRuns.open(context, open),
  storage: { afterRestore },

  async start(context, stored, open) {
    serveMonid(context, stored, open);
    serveMonidKey(context, stored);
    await serveClaimedRuns(context);
  },
};
