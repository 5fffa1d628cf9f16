import type { ServiceContext } from '@toolgate/service';
import type { Store } from '../store';
import { serveFlags } from './flag';
import { servePastCalls } from './past-calls';
import { serveTrackRecords } from './past-proposals';

/** Serves what replays and earned autonomy need of the activity log. */
export function serveHistory(
  context: ServiceContext,
  store: Store,
  caughtUp: () => Promise<unknown>,
): void {
  servePastCalls(context, store, caughtUp);
  serveTrackRecords(context, store, caughtUp);
  serveFlags(context, store, caughtUp);
}
