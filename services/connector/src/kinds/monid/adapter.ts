import { PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { applyFileRecords, type Restore, type ServiceContext } from '@toolgate/service';
import type { Adapter, FileSection, MonidSetup } from '../../adapter';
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

const section: FileSection<MonidSetup> = {
  refusal: { why: 'Monid takes only a key.', next_step: 'Use PUT /v1/monid/key.' },
  connectionIn({ monid }) {
    if (monid === undefined) return undefined;
    const { api_key, base_url, timeout_seconds } = monid;
    return { fields: { api_key, base_url }, timeout_seconds };
  },
  async applyRecords(change, { workspace, monid }) {
    const byId = new Map(monid?.endpoints.map((endpoint) => [endpoint.id, endpoint]));
    return (await applyFileRecords(change, PAID_ENDPOINTS, workspace.id, byId)).length;
  },
  async exportRecords(records, workspace) {
    return { endpoints: [...(await records.list(PAID_ENDPOINTS, workspace)).values()] };
  },
};

export const monidAdapter: Adapter<MonidSetup> = {
  describe: ({ base_url }) => ({
    worker_group: 'shared',
    host: new URL(base_url).host,
    badge: 'third_party',
  }),
  secrets: ({ api_key }) => [api_key],
  open: async (setup, context) => new MonidUpstream(setup, context),
  startPaidCalls: PaidRuns.open,
  storage: { owns: [PAID_ENDPOINTS], afterRestore },
  section,

  start(context, stored, open) {
    serveMonid(context, stored, open);
    serveMonidKey(context, stored);
  },
};
