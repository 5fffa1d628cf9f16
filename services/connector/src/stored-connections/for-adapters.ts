import type { ServiceContext } from '@toolgate/service';
import type { StoredConnections } from '../adapter/connections';
import { Credentials } from '../adapter/credentials';
import type { SetupStore } from '../setups/setup-store';
import type { Vault } from '../vault/vault';
import { assertMayConnect } from './connect-checks';
import { saveConnection, tryConnection } from './store';
import { readSettings } from './versions';
import { freshView } from './view';

export function storedConnections(
  context: ServiceContext,
  setups: SetupStore,
  vault: Vault,
): StoredConnections {
  return {
    readSetup: (reader, place) => setups.read(reader, place),
    readSettings,
    assertMayConnect: (caller, setup, hasConfirmed) =>
      assertMayConnect(context, setups, caller, setup, hasConfirmed),
    save: (change, place, fields) => saveConnection(change, setups, place, fields),
    tryConnection: (place, options) => tryConnection(context, place, options),
    view: (caller, id) => freshView(context, caller, id),
    credentialsOf: (workspace) => new Credentials(workspace, vault, []),
  };
}
