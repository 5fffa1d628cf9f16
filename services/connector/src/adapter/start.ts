import { CONNECTIONS, type Connection, type Kind } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import type { Place } from '../connection/address';
import type { Worker } from '../connection/worker';
import type { Upstream } from '../upstream/upstream';
import { ADAPTERS } from './table';

/** Every replica has the shared group's connections open, so any can serve an adapter's operations. */
export async function startAdapters(context: ServiceContext, worker: Worker): Promise<void> {
  async function upstreamOf<Opened extends Upstream>(place: Place, kind: Kind): Promise<Opened> {
    const stored = (): Connection | undefined =>
      context.models.get(CONNECTIONS, place.workspace, place.id);
    const candidate = stored()?.kind === kind ? worker.linkTo(place) : undefined;
    const link = found(candidate, `${kind} connection "${place.id}"`);
    await link.tried();
    if (link.upstream) return link.upstream.bare as Opened;
    const code = stored()?.status === 'awaiting_sign_in' ? 'sign_in_needed' : 'connection_down';
    throw new ToolgateError(code, { why: stored()?.failure });
  }

  for (const adapter of Object.values(ADAPTERS)) await adapter.start?.(context, { upstreamOf });
}
