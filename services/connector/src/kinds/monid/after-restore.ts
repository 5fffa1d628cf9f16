import { findClaimedRuns } from '@toolgate/contracts/billing';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { Restore, ServiceContext } from '@toolgate/service';
import { RunClaims } from './run-claims';

/**
 * Open claims need nothing: they fall due, and end as after any crash. But billing may not have
 * heard of the paid runs that ended just before the backup, so those are reported again.
 */
export async function afterRestore(context: ServiceContext, { taken_at }: Restore): Promise<void> {
  const claims = await RunClaims.open(context.database);
  await claims.reopenClosedSince(taken_at - MINUTE_MS);
}

export async function serveClaimedRuns({ database, serve }: ServiceContext): Promise<void> {
  const claims = await RunClaims.open(database);
  serve(findClaimedRuns, async ({ call_ids }) => ({
    call_ids: await claims.claimedAmong(call_ids),
  }));
}
