import { MONID, MonidConfig, setMonidKey } from '@toolgate/contracts/billing';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import type { ServiceContext } from '@toolgate/service';
import { assertMayConnect } from '../operations/connect-checks';
import { readAddress, saveConnection, tryConnection } from '../operations/store';
import { freshView } from '../operations/view';

export async function serveMonidKey(context: ServiceContext): Promise<void> {
  const { models, records, serve } = context;
  const sealer = await context.openSealer();

  serve(setMonidKey, async ({ api_key, confirm_badge }, caller) => {
    const place = { workspace: caller.workspace, id: MONID };
    const { base_url, timeout_seconds } = MonidConfig.parse({ api_key });
    const first = { monid: { api_key, base_url }, isFromFile: false };
    if (!models.get(CONNECTIONS, place.workspace, MONID)) {
      await assertMayConnect(context, caller, first, confirm_badge);
    }
    await records.change(caller, async (change) => {
      // The file may have put a proxy in Monid's place, which a new key must not go round.
      const isConnected = await change.get(CONNECTIONS, place.workspace, MONID);
      const stored = isConnected ? await readAddress(change, sealer, place) : first;
      const address = { ...stored, monid: { base_url, ...stored.monid, api_key } };
      const settings = isConnected ? {} : { timeout_seconds };
      await saveConnection(change, sealer, place, { settings, address });
    });
    await tryConnection(context, place, { again: false });
    return freshView(context, caller, MONID);
  });
}
