import {
  getEndpoint,
  giveEndpoint,
  inspectPrice,
  keepsShippedMeaning,
  MAX_PAID_ENDPOINTS,
  MONID,
  MonidConfig,
  PAID_ENDPOINTS,
  paidEndpointOf,
  readDirectoryPage,
  removeEndpoint,
  setMonidKey,
  SHIPPED_ID_TAKEN,
  type EndpointAddress,
} from '@toolgate/contracts/billing';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { AGENTS, TEAMS } from '@toolgate/contracts/workspace';
import { recordOfId, type ServiceContext } from '@toolgate/service';
import { messageOf, type OpenConnections, type StoredConnections } from '../../adapter';
import type { Inspection } from './api';
import { isUnknownToMonid, reachMonid } from './upstream';

/** Has Monid's tools read again whenever the endpoints in use may have changed. */
function followEndpoints({ models, onStop }: ServiceContext, connections: OpenConnections): void {
  const sync = (workspace: string): void =>
    void connections.linkTo({ workspace, id: MONID })?.sync();
  const declared = (holder?: { paid_tools?: string[]; team?: string }): string =>
    JSON.stringify([holder?.paid_tools, holder?.team]);
  onStop(models.watch(PAID_ENDPOINTS, ({ workspace }) => sync(workspace)));
  for (const kind of [AGENTS, TEAMS] as (typeof AGENTS)[]) {
    onStop(
      models.watch(kind, ({ workspace, before, after }) => {
        if (declared(before) !== declared(after)) sync(workspace);
      }),
    );
  }
}

export function serveMonid(
  context: ServiceContext,
  stored: StoredConnections,
  connections: OpenConnections,
): void {
  const { models, records, serve, versions } = context;
  versions.define(getEndpoint, recordOfId(PAID_ENDPOINTS));
  followEndpoints(context, connections);

  async function inspect(workspace: string, address: EndpointAddress): Promise<Inspection> {
    const { api } = await reachMonid(connections, workspace);
    return api.inspect(address).catch((error: unknown) => {
      const why = `Monid does not offer ${address.provider} ${address.endpoint}.`;
      if (isUnknownToMonid(error)) throw new ToolgateError('not_available', { why });
      throw new ToolgateError('connection_down', {
        why: `Monid gave no price. Reported by the connection: ${JSON.stringify(messageOf(error))}`,
      });
    });
  }

  serve(inspectPrice, async (address, { workspace }) => {
    const { price } = await inspect(workspace, address);
    return { price };
  });

  serve(readDirectoryPage, async ({ cursor }, { workspace }) =>
    (await reachMonid(connections, workspace)).api.readDirectory(cursor),
  );

  serve(getEndpoint, ({ id }, { workspace }) =>
    found(paidEndpointOf(models, workspace, id), `paid endpoint "${id}"`),
  );

  serve(giveEndpoint, async (endpoint, caller) => {
    const { workspace } = caller;
    if (!keepsShippedMeaning(endpoint)) {
      throw new ToolgateError('invalid_request', { why: `id: ${SHIPPED_ID_TAKEN}.` });
    }
    for (const id of endpoint.agents) found(models.get(AGENTS, workspace, id), `agent "${id}"`);
    await inspect(workspace, endpoint);
    await records.change(caller, async (change) => {
      const given = await change.list(PAID_ENDPOINTS, workspace);
      if (!given.has(endpoint.id) && given.size >= MAX_PAID_ENDPOINTS) {
        const why = `A workspace has at most ${MAX_PAID_ENDPOINTS} paid endpoints.`;
        throw new ToolgateError('conflict', { why, next_step: 'Remove one first.' });
      }
      await change.set(PAID_ENDPOINTS, { workspace, id: endpoint.id }, endpoint);
    });
    await stored.tryConnection({ workspace, id: MONID }, { again: true });
    return endpoint;
  });

  serve(removeEndpoint, async ({ id }, caller) => {
    const { workspace } = caller;
    await records.change(caller, async (change) => {
      found(await change.get(PAID_ENDPOINTS, workspace, id), `paid endpoint "${id}"`);
      await change.set(PAID_ENDPOINTS, { workspace, id }, undefined);
    });
    return {};
  });
}

export function serveMonidKey(context: ServiceContext, connections: StoredConnections): void {
  const { models, records, serve, versions } = context;
  versions.define(setMonidKey, (_, source) =>
    connections.readSettings(source.records, { workspace: source.caller.workspace, id: MONID }),
  );

  serve(setMonidKey, async ({ api_key, confirm_badge }, caller) => {
    const place = { workspace: caller.workspace, id: MONID };
    const { base_url, timeout_seconds } = MonidConfig.parse({ api_key });
    const first = { monid: { api_key, base_url }, isFromFile: false };
    if (!models.get(CONNECTIONS, place.workspace, MONID)) {
      await connections.assertMayConnect(caller, first, confirm_badge);
    }
    await records.change(caller, async (change) => {
      // A new key keeps the stored address, which the file may have pointed at a proxy.
      const isConnected = await change.get(CONNECTIONS, place.workspace, MONID);
      const stored = isConnected ? await connections.readSetup(change, place) : first;
      const setup = { ...stored, monid: { base_url, ...stored.monid, api_key } };
      const settings = isConnected ? {} : { timeout_seconds };
      await connections.save(change, place, { settings, setup });
    });
    await connections.tryConnection(place, { again: false });
    return connections.view(caller, MONID);
  });
}
