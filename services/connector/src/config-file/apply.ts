import {
  MONID,
  PAID_ENDPOINTS,
  type MonidConfig,
  type PaidEndpoint,
} from '@toolgate/contracts/billing';
import { applyPart, type ConnectionConfig, type ProposedConfig } from '@toolgate/contracts/config';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { rehearsePart } from '@toolgate/contracts/policy';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import {
  applyFileRecords,
  rehearse,
  takeDifferences,
  waitAtMost,
  type Change,
  type ServiceContext,
} from '@toolgate/service';
import { CONFIG_FILES, type Adapters, type ConnectionChange, type StoredSetup } from '../adapter';
import { setupOf, type SetupStore } from '../setups/setup-store';
import { deleteConnection, saveConnection, tryConnection } from '../stored-connections/store';
import { applySecrets } from '../vault/operations';
import { serveExport } from './export';

/** Tells every replica the place of a connection that an applied file names. */
export const NAMED_IN_FILE = 'connection-in-file';

/** A server that takes longer goes on connecting while Toolgate serves the rest. */
const FIRST_TRY_MS = 8 * SECOND_MS;

type FileSettings = Pick<ConnectionConfig, 'name' | 'timeout_seconds' | 'session'>;
type Entry = FileSettings & { address_digest: string };

function setupInFile(connection: ConnectionConfig, directory: string | undefined): StoredSetup {
  const given = setupOf(connection);
  const isRemoteMcp = given?.mcp !== undefined && 'url' in given.mcp;
  return {
    ...given,
    app: connection.app,
    directory: isRemoteMcp ? undefined : directory,
    isFromFile: true,
  };
}

function changedSettings(was: Entry | undefined, now: Entry): ConnectionChange['settings'] {
  return {
    ...(was?.name !== now.name && { name: now.name }),
    ...(was?.timeout_seconds !== now.timeout_seconds && { timeout_seconds: now.timeout_seconds }),
    ...(was?.session !== now.session && { session: now.session }),
  };
}

async function applyConnections(
  change: Change,
  setups: SetupStore,
  file: {
    workspace: string;
    connections: ConnectionConfig[];
    monid?: MonidConfig;
    directory?: string;
  },
): Promise<number> {
  const { workspace, connections, monid, directory } = file;
  const setupsById = new Map(connections.map((each) => [each.id, setupInFile(each, directory)]));
  const wanted: (FileSettings & { id: string })[] = [...connections];
  if (monid) {
    const { api_key, base_url, timeout_seconds } = monid;
    setupsById.set(MONID, { monid: { api_key, base_url }, isFromFile: true });
    wanted.push({ id: MONID, timeout_seconds });
  }
  const entries = new Map<string, Entry>(
    wanted.map(({ id, name, timeout_seconds, session }) => [
      id,
      { name, timeout_seconds, session, address_digest: setups.sealer.digest(setupsById.get(id)) },
    ]),
  );
  const section = { owner: 'connector', name: CONNECTIONS.name, workspace } as const;
  const differences = await takeDifferences(change, section, entries);
  const live = await change.list(CONNECTIONS, workspace);

  for (const { id, was, now } of differences) {
    if (now === undefined) {
      await deleteConnection(change, setups.adapters, { workspace, id });
      continue;
    }
    const base = live.has(id) ? was : undefined;
    const setup = base?.address_digest === now.address_digest ? undefined : setupsById.get(id);
    await saveConnection(
      change,
      setups,
      { workspace, id },
      { settings: changedSettings(base, now), setup },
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

/** What can be known of a file without its set-ups: the connections it drops, and its endpoints. */
async function applyWithoutSetups(
  change: Change,
  adapters: Adapters,
  config: ProposedConfig,
): Promise<void> {
  const workspace = config.workspace.id;
  const ids = [...config.connections.map(({ id }) => id), ...(config.monid ? [MONID] : [])];
  const section = { owner: 'connector', name: CONNECTIONS.name, workspace } as const;
  for (const { id, now } of await takeDifferences(
    change,
    section,
    new Map(ids.map((each) => [each, {}])),
  )) {
    if (now === undefined) await deleteConnection(change, adapters, { workspace, id });
  }
  await applyEndpoints(change, workspace, config.monid?.endpoints);
}

export function serveFile(context: ServiceContext, setups: SetupStore): void {
  const { bus, log, models, records, serve } = context;

  serveExport(context, setups);
  serve(rehearsePart.connector, ({ config }) =>
    rehearse(records, (change) => applyWithoutSetups(change, setups.adapters, config)),
  );
  serve(applyPart.connector, async ({ config, directory, file: path }, caller) => {
    const workspace = config.workspace.id;
    const file = { workspace, connections: config.connections, monid: config.monid, directory };
    const changes = await records.change(caller, async (change) => {
      if (path) await change.set(CONFIG_FILES, { workspace, id: workspace }, path, false);
      const changedSecrets = await applySecrets(change, setups.sealer, workspace, config.secrets);
      return changedSecrets + (await applyConnections(change, setups, file));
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
