import { coalesce } from '@toolgate/bus';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';

/** Runs `work` each minute, never twice at once. The function that it returns has it run now. */
export function eachMinuteAndOnDemand(
  context: ServiceContext,
  warning: string,
  work: () => Promise<void>,
): () => void {
  const run = coalesce(work);
  context.every(MINUTE_MS, run);
  return () => void run().catch((err: unknown) => context.log.warn({ err }, warning));
}
