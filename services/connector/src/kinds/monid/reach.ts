import { MONID } from '@toolgate/contracts/billing';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { OpenConnections } from '../../adapter';
import { MonidUpstream } from './upstream';

export async function reachMonid(
  connections: OpenConnections,
  workspace: string,
): Promise<MonidUpstream> {
  const link = connections.linkTo({ workspace, id: MONID });
  if (link?.upstream === undefined) await link?.tried();
  const upstream = link?.upstream?.bare;
  if (upstream instanceof MonidUpstream) return upstream;
  const why = link ? 'Monid cannot be reached.' : 'Monid is not connected.';
  throw new ToolgateError('connection_down', { why });
}
