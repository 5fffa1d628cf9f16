import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { StoredConnections, StoredSetup } from '../../adapter';

interface ReachChange {
  setup: StoredSetup;
  /** For the audit log, so these hold no secret. */
  before: object;
  after: object;
}

/** Stores what a connection's calls are now kept to, audits that, and reconnects. */
export async function changeReach<Changed extends ReachChange>(
  { records }: ServiceContext,
  stored: StoredConnections,
  { caller, id }: { caller: Caller; id: string },
  revise: (setup: StoredSetup) => Changed,
): Promise<Changed> {
  const place = { workspace: caller.workspace, id };
  const changed = await records.change(caller, async (change) => {
    const revised = revise(await stored.readSetup(change, place));
    const { setup, before, after } = revised;
    await stored.save(change, place, { settings: {}, setup });
    change.note(place.workspace, { action: 'connection.reach_changed', target: id, before, after });
    return revised;
  });
  await stored.tryConnection(place, { again: false });
  return changed;
}
