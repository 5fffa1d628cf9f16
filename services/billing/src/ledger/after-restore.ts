import { findClaimedRuns } from '@toolgate/contracts/billing';
import { MINUTE_MS, SYSTEM } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { Ledger } from './ledger';

/**
 * The connector follows each run that it had claimed to its real charge. Any other reservation in
 * the backup was for a call that had not been sent and now never will be, so it is released.
 */
export async function afterRestore(context: ServiceContext): Promise<void> {
  const ledger = await Ledger.open(context);
  const isOpen = { charged: { $exists: false }, refusal: { $exists: false } };
  const open = await ledger.collections.reservations.find(isOpen).toArray();
  if (open.length === 0) return;
  const asked = { call_ids: open.map(({ call_id }) => call_id) };
  const { call_ids } = await context.askPatiently(findClaimedRuns, SYSTEM, asked, MINUTE_MS);
  const claimed = new Set(call_ids);
  for (const { _id: id, workspace, call_id } of open) {
    if (!claimed.has(call_id)) await ledger.move(workspace, { kind: 'settle', id, charged: 0 });
  }
}
