import { MONID } from '@toolgate/contracts/billing';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { Worker } from '../connection/worker';
import { MonidUpstream } from './adapter';

export async function reachMonid(worker: Worker, workspace: string): Promise<MonidUpstream> {
  const link = worker.linkTo({ workspace, id: MONID });
  if (link?.upstream === undefined) await link?.tried();
  const upstream = link?.upstream?.bare;
  if (upstream instanceof MonidUpstream) return upstream;
  const why = link ? 'Monid cannot be reached.' : 'Monid is not connected.';
  throw new ToolgateError('connection_down', { why });
}
