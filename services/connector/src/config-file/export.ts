import { PROVIDER_FIELDS } from '@toolgate/catalogue';
import { MONID, PAID_ENDPOINTS } from '@toolgate/contracts/billing';
import { exportPart, withheld } from '@toolgate/contracts/config';
import {
  CONNECTIONS,
  SECRETS,
  type Connection,
  type VaultSecret,
} from '@toolgate/contracts/connector';
import type { JsonObject } from '@toolgate/contracts/json';
import type { ServiceContext } from '@toolgate/service';
import type { SetupStore } from '../setups/setup-store';
import { withholdSecrets } from './withhold';

function secretEntry({ name, hosts }: VaultSecret, delimiter: string): JsonObject {
  const areUsual = PROVIDER_FIELDS.get(name)?.provider.hosts.join() === hosts.join();
  return { name, value: withheld(delimiter, 'secret', name), hosts: areUsual ? undefined : hosts };
}

export function serveExport({ records, serve }: ServiceContext, setups: SetupStore): void {
  async function entryOf(
    workspace: string,
    connection: Connection,
    delimiter: string,
  ): Promise<JsonObject> {
    const { id, name, timeout_seconds, session } = connection;
    const setup = await setups.read(records, { workspace, id });
    if (setup.monid) {
      const endpoints = [...(await records.list(PAID_ENDPOINTS, workspace)).values()];
      return {
        ...withholdSecrets({ ...setup.monid }, [delimiter, MONID]),
        timeout_seconds,
        endpoints,
      };
    }
    const { kind, fields } = setups.kindOf(setup);
    return {
      id,
      name,
      app: setup.app,
      [kind]: withholdSecrets(fields as JsonObject, [delimiter, id]),
      timeout_seconds,
      session,
    };
  }

  serve(exportPart.connector, async ({ delimiter }, { workspace }) => {
    const stored = await records.list(CONNECTIONS, workspace);
    const monid = stored.get(MONID);
    const shared = [...stored.values()].filter((each) => each !== monid && !each.personal_to);
    return {
      connections: await Promise.all(shared.map((each) => entryOf(workspace, each, delimiter))),
      secrets: [...(await records.list(SECRETS, workspace)).values()].map((each) =>
        secretEntry(each, delimiter),
      ),
      monid: monid && (await entryOf(workspace, monid, delimiter)),
    };
  });
}
