import type { ServiceContext } from '@toolgate/service';
import type { Worker } from '../connection/worker';
import { serveMonidKey } from './key';
import { serveMonid } from './operations';
import { PaidRuns } from './paid-runs';

export async function startPaidCalls(context: ServiceContext, worker: Worker): Promise<PaidRuns> {
  serveMonid(context, worker);
  await serveMonidKey(context);
  return PaidRuns.open(context, worker);
}
