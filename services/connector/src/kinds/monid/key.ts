import { MONID, MonidConfig, setMonidKey } from '@toolgate/contracts/billing';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import type { ServiceContext } from '@toolgate/service';
import type { StoredConnections } from '../../adapter';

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
