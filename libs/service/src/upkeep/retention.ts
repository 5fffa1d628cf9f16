import { argumentsDaysOf, RETENTIONS } from '@toolgate/contracts/audit';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import type { Cleanup, ServiceContext } from '../service';

/** The first sweep comes at once, since much may have expired during an outage or in a backup. */
export function sweepEachMinute(context: ServiceContext, sweep: () => Promise<void>): Cleanup {
  let dueAt = 0;
  return context.every(SECOND_MS, async () => {
    if (Date.now() < dueAt) return;
    dueAt = Date.now() + MINUTE_MS;
    await sweep();
  });
}

/** The workspace keeps no arguments from before this instant. The service must read `RETENTIONS`. */
export function argumentsKeptSince({ models }: ServiceContext, workspace: string): number {
  return Date.now() - argumentsDaysOf(models.get(RETENTIONS, workspace, workspace)) * DAY_MS;
}
