import {
  MONID,
  PAID_ENDPOINTS,
  type MonidConfig,
  type PaidEndpoint,
} from '@toolgate/contracts/billing';
import { SECOND_MS } from '@toolgate/contracts/common';
import { applyPart, type ConnectionConfig, type ProposedConfig } from '@toolgate/contracts/config';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { rehearsePart } from '@toolgate/contracts/policy';
import {
  applyFileRecords,
  rehearse,
  takeDifferences,
  waitAtMost,
  type Change,
  type Sealer,
  type ServiceContext,
} from '@toolgate/service';
import { setupOf } from '../catalogue/identify';
import { CONFIG_FILES } from '../command/host';
import { NAMED_IN_FILE, type Address } from '../connection/address';
import { applySecrets } from '../vault/operations';
import { serveExport } from './export';
import { deleteConnection, saveConnection, tryConnection, type ConnectionSettings } from './store';

/** A server that takes longer goes on connecting while Toolgate serves the rest. */
const FIRST_TRY_MS = 8 * SECOND_MS;

type FileSettings = Pick<ConnectionConfig, 'name' | 'timeout_seconds' | 'session'>;
type Entry = FileSettings & { address_digest: string };

function addressOf(connection: ConnectionConfig, directory: string | undefined): Address {
  const setup = setupOf(connection);
  const isRemoteMcp = setup?.mcp !== undefined && 'url' in setup.mcp;
  return {
    ...setup,
    app: connection.app,
    directory: isRemoteMcp ? undefined : directory,
    isFromFile: true,
  };
}

function changedSettings(was: Entry | undefined, now: Entry): ConnectionSettings {
  return {
    ...(was?.name !== now.name && { name: now.name }),
    ...(was?.timeout_seconds !== now.timeout_seconds && { timeout_seconds: now.timeout_seconds }),
    ...(was?.session !== now.session && { session: now.session }),
  };
}

async function applyConnections(
  change: Change,
  sealer: Sealer,
  file: {
    workspace: string;
    connections: ConnectionConfig[];
    monid?: MonidConfig;
    directory?: string;
  },
): Promise<number> {
  const { workspace, connections, monid, directory } = file;
  const addresses = new Map(connections.map((each) => [each.id, addressOf(each, directory)]));
  const wanted: (FileSettings & { id: string })[] = [...connections];
  if (monid) {
    const { api_key, base_url, timeout_seconds } = monid;
    addresses.set(MONID, { monid: { api_key, base_url }, isFromFile: true });
    wanted.push({ id: MONID, timeout_seconds });
  }
  const entries = new Map<string, Entry>(
    wanted.map(({ id, name, timeout_seconds, session }) => [
      id,
      { name, timeout_seconds, session, address_digest: sealer.digest(addresses.get(id)) },
    ]),
  );
  const section = { owner: 'connector', name: CONNECTIONS.name, workspace } as const;
  const differences = await takeDifferences(change, section, entries);
  const live = await change.list(CONNECTIONS, workspace);

  for (const { id, was, now } of differences) {
    if (now === undefined) {
      await deleteConnection(change, { workspace, id });
      continue;
    }
    const base = live.has(id) ? was : undefined;
    const address = base?.address_digest === now.address_digest ? undefined : addresses.get(id);
    await saveConnection(
      change,
      sealer,
      { workspace, id },
      { settings: changedSettings(base, now), address },
    );
  }
  return differences.length + (await applyEndpoints(change, workspace, monid?.endpoints));
}

async function applyEndpoints(
  change: Change,
  workspace: string,
  endpoints: PaidEndpoint[] = [],
): Promise<number> {
  const byId = new Map(endpoints.map((endpoint) => [endpoint.id, endpoint]));
  return (await applyFileRecords(change, PAID_ENDPOINTS, workspace, byId)).length;
}

/** What can be known of a file without its addresses: the connections it drops, and its endpoints. */
async function applyWithoutAddresses(change: Change, config: ProposedConfig): Promise<void> {
  const workspace = config.workspace.id;
  const ids = [...config.connections.map(({ id }) => id), ...(config.monid ? [MONID] : [])];
  const section = { owner: 'connector', name: CONNECTIONS.name, workspace } as const;
  for (const { id, now } of await takeDifferences(
    change,
    section,
    new Map(ids.map((each) => [each, {}])),
  )) {
    if (now === undefined) await deleteConnection(change, { workspace, id });
  }
  await applyEndpoints(change, workspace, config.monid?.endpoints);
}

export function serveFile(context: ServiceContext, sealer: Sealer): void {
  const { bus, log, models, records, serve } = context;

  serveExport(context, sealer);
  serve(rehearsePart.connector, ({ config }) =>
    rehearse(records, (change) => applyWithoutAddresses(change, config)),
  );
  serve(applyPart.connector, async ({ config, directory, file: path }, caller) => {
    const workspace = config.workspace.id;
    const file = { workspace, connections: config.connections, monid: config.monid, directory };
    const changes = await records.change(caller, async (change) => {
      if (path) await change.set(CONFIG_FILES, { workspace, id: workspace }, path, false);
      const changedSecrets = await applySecrets(change, sealer, workspace, config.secrets);
      return changedSecrets + (await applyConnections(change, sealer, file));
    });

    await models.confirm();
    for (const { id } of config.connections) bus.broadcast(NAMED_IN_FILE, { workspace, id });
    const tries = [...models.list(CONNECTIONS, workspace).keys()].map((id) =>
      tryConnection(context, { workspace, id }, { again: false }).catch((err: unknown) => {
        log.warn({ err, connection: id }, 'A connection could not be tried');
      }),
    );
    await waitAtMost(FIRST_TRY_MS, Promise.all(tries));
    return { changes };
  });
}
