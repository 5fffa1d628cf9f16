import { PROVIDER_FIELDS } from '@toolgate/catalogue';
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
    const { kind, fields } = setups.kindOf(setup);
    const shown = withholdSecrets(fields as JsonObject, [delimiter, id]);
    const section = setups.sections.get(kind);
    if (!section) return { id, name, app: setup.app, [kind]: shown, timeout_seconds, session };
    return { ...shown, timeout_seconds, ...(await section.exportRecords(records, workspace)) };
  }

  serve(exportPart.connector, async ({ delimiter }, { workspace }) => {
    const connections: JsonObject[] = [];
    const sections: JsonObject = {};
    for (const connection of (await records.list(CONNECTIONS, workspace)).values()) {
      if (connection.personal_to) continue;
      const entry = await entryOf(workspace, connection, delimiter);
      if (setups.sections.has(connection.id)) sections[connection.id] = entry;
      else connections.push(entry);
    }
    const secrets = [...(await records.list(SECRETS, workspace)).values()];
    return {
      connections,
      secrets: secrets.map((each) => secretEntry(each, delimiter)),
      ...sections,
    };
  });
}
