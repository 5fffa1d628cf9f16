import {
  applyPart,
  type Config,
  type ConnectionConfig,
  type ProposedConfig,
} from '@toolgate/contracts/config';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { rehearsePart } from '@toolgate/contracts/policy';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import {
  rehearse,
  takeDifferences,
  waitAtMost,
  type Change,
  type ServiceContext,
} from '@toolgate/service';
import { CONFIG_FILES, type ConnectionChange, type StoredSetup } from '../adapter';
import { setupOf, type SetupStore } from '../setups/setup-store';
import { deleteConnection, saveConnection, tryConnection } from '../stored-connections/store';
import { applySecrets } from '../vault/operations';
import { serveExport } from './export';

/** Tells every replica the place of a connection that an applied file names. */
export const NAMED_IN_FILE = 'connection-in-file';

/** A server that takes longer goes on connecting while Toolgate serves the rest. */
const FIRST_TRY_MS = 8 * SECOND_MS;

const CONNECTIONS_SECTION = { owner: 'connector', name: CONNECTIONS.name } as const;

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
  config: Config,
  directory: string | undefined,
): Promise<number> {
  const { connections } = config;
  const workspace = config.workspace.id;
  const setupsById = new Map(connections.map((each) => [each.id, setupInFile(each, directory)]));
  const wanted: (FileSettings & { id: string })[] = [...connections];
  for (const [id, section] of setups.sections) {
    const own = section.connectionIn(config);
    if (own === undefined) continue;
    setupsById.set(id, { [id]: own.fields, isFromFile: true });
    wanted.push({ id, timeout_seconds: own.timeout_seconds });
  }
  const entries = new Map<string, Entry>(
    wanted.map(({ id, name, timeout_seconds, session }) => [
      id,
      { name, timeout_seconds, session, address_digest: setups.sealer.digest(setupsById.get(id)) },
    ]),
  );
  const differences = await takeDifferences(change, { ...CONNECTIONS_SECTION, workspace }, entries);
  const live = await change.list(CONNECTIONS, workspace);

  for (const { id, was, now } of differences) {
    if (now === undefined) {
      await deleteConnection(change, setups.adapters, { workspace, id });
      continue;
    }
    const base = live.has(id) ? was : undefined;
    const setup = base?.address_digest === now.address_digest ? undefined : setupsById.get(id);
    const settings = changedSettings(base, now);
    await saveConnection(change, setups, { workspace, id }, { settings, setup });
  }
  return differences.length + (await applySections(change, setups, config));
}

async function applySections(
  change: Change,
  { sections }: SetupStore,
  config: ProposedConfig,
): Promise<number> {
  let changes = 0;
  for (const section of sections.values()) changes += await section.applyRecords(change, config);
  return changes;
}

/** What can be known of a file without its set-ups: the connections it drops, and its other records. */
async function applyWithoutSetups(
  change: Change,
  setups: SetupStore,
  config: ProposedConfig,
): Promise<void> {
  const workspace = config.workspace.id;
  const ofSections = [...setups.sections.keys()].filter((id) => config[id as keyof ProposedConfig]);
  const ids = [...config.connections.map(({ id }) => id), ...ofSections];
  const entries = new Map(ids.map((id) => [id, {}]));
  const differences = await takeDifferences(change, { ...CONNECTIONS_SECTION, workspace }, entries);
  for (const { id, now } of differences) {
    if (now === undefined) await deleteConnection(change, setups.adapters, { workspace, id });
  }
  await applySections(change, setups, config);
}

export function serveFile(context: ServiceContext, setups: SetupStore): void {
  const { bus, log, models, records, serve } = context;

  serveExport(context, setups);
  serve(rehearsePart.connector, ({ config }) =>
    rehearse(records, (change) => applyWithoutSetups(change, setups, config)),
  );
  serve(applyPart.connector, async ({ config, directory, file: path }, caller) => {
    const workspace = config.workspace.id;
    const changes = await records.change(caller, async (change) => {
      if (path) await change.set(CONFIG_FILES, { workspace, id: workspace }, path, false);
      const changedSecrets = await applySecrets(change, setups.sealer, workspace, config.secrets);
      return changedSecrets + (await applyConnections(change, setups, config, directory));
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
