import { problemOf } from '@toolgate/bus';
import {
  ENDPOINT_PAUSES,
  endpointsInUse,
  listEndpoints,
  MONID,
  paidEndpointOf,
  pauseEndpoint,
  resumeEndpoint,
  type EndpointInUse,
  type EndpointView,
} from '@toolgate/contracts/billing';
import { CONNECTIONS, isHeld, toolId, TOOLS } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import type { ServiceContext } from '@toolgate/service';
import type { Pricer } from '../price/pricer';

type Availability = Pick<EndpointView, 'status' | 'reason' | 'pause'>;

const unavailable = (reason: string): Availability => ({ status: 'not_available', reason });

export function serveEndpoints(context: ServiceContext, pricer: Pricer): void {
  const { models, records, serve } = context;

  async function availabilityOf(workspace: string, endpoint: EndpointInUse): Promise<Availability> {
    const pause = models.get(ENDPOINT_PAUSES, workspace, endpoint.id);
    if (pause) return { status: 'paused', reason: pause.why, pause };
    const connection = models.get(CONNECTIONS, workspace, MONID);
    if (connection === undefined) return unavailable('Monid is not connected.');
    if (connection.status === 'failed') return unavailable(`${connection.failure}`);

    const tool = models.get(TOOLS, workspace, toolId(MONID, endpoint.id));
    if (tool?.offered) return { status: isHeld(tool) ? 'held' : 'ready' };
    return pricer.livePrice(workspace, endpoint).then(
      () => unavailable('It is being set up.'),
      (error: unknown) => unavailable(problemOf(error).why),
    );
  }

  serve(listEndpoints, async (paging, { workspace }) => {
    const page = pageThrough(endpointsInUse(models, workspace), paging, ({ id }) => id);
    const items = page.items.map(async (endpoint) => ({
      ...endpoint,
      tool: `${MONID}__${endpoint.id}`,
      ...(await availabilityOf(workspace, endpoint)),
    }));
    return { ...page, items: await Promise.all(items) };
  });

  serve(pauseEndpoint, async ({ id }, caller) => {
    const { workspace } = caller;
    found(paidEndpointOf(models, workspace, id), `paid endpoint "${id}"`);
    await records.change(caller, async (change) => {
      if (await change.get(ENDPOINT_PAUSES, workspace, id)) return;
      const pause = { why: `${caller.id} paused it.`, at: new Date().toISOString() };
      const audit = { action: 'paid_endpoint.paused' };
      await change.set(ENDPOINT_PAUSES, { workspace, id }, pause, audit);
    });
    return {};
  });

  serve(resumeEndpoint, async ({ id }, caller) => {
    const { workspace } = caller;
    found(paidEndpointOf(models, workspace, id), `paid endpoint "${id}"`);
    const audit = { action: 'paid_endpoint.resumed' };
    await records.change(caller, (change) =>
      change.set(ENDPOINT_PAUSES, { workspace, id }, undefined, audit),
    );
    return {};
  });
}
