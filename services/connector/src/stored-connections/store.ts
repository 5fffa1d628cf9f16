import { isDeepStrictEqual } from 'node:util';
import { randomHex } from '@toolgate/bus';
import {
  CONNECTIONS,
  sessionModeOf,
  syncConnection,
  toolId,
  TOOLS,
  type Connection,
} from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { forgetConnection } from '@toolgate/contracts/policy';
import { SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import { FORMER_CONNECTIONS } from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import type { Adapters, ConnectionChange, Place, StoredSetup } from '../adapter';
import { SEALED_SETUPS, type SetupStore } from '../setups/setup-store';
import { retireOutdatedSignIns, retireSignIns } from '../sign-in/grants';
import { connectionAt } from './view';

/** The file takes over a connection from the API, as it is. Its proposals and approvals still hold. */
function isAdoption(setups: SetupStore, before: StoredSetup, after: StoredSetup): boolean {
  if (before.isFromFile || !after.isFromFile) return false;
  // A set-up from the API names no file or command, so the folder plays no part.
  const setupIn = ({ isFromFile, directory, app, ...setup }: StoredSetup): unknown =>
    JSON.parse(JSON.stringify(setup));
  return (
    setups.identify(before).app === setups.identify(after).app &&
    isDeepStrictEqual(setupIn(before), setupIn(after))
  );
}

/** Creates or changes a connection. With a new set-up it reconnects, and what was reviewed stays. */
export async function saveConnection(
  change: Change,
  setups: SetupStore,
  place: Place,
  { settings, setup }: ConnectionChange,
): Promise<void> {
  const section = setups.sections.get(place.id);
  if (section && setup && setups.kindOf(setup).kind !== place.id) {
    throw new ToolgateError('invalid_request', section.refusal);
  }
  const stored = await change.get(CONNECTIONS, place.workspace, place.id);
  const isAdopted = stored && setup && isAdoption(setups, await setups.read(change, place), setup);
  const moved = setup && {
    ...setups.identify(setup),
    ...(!isAdopted && {
      revision: randomHex(16),
      status: 'connecting',
      failure: undefined,
      paused_until: undefined,
    }),
  };
  if (setup) await retireOutdatedSignIns(change, setups, place, setup);
  if (setup) await change.set(SEALED_SETUPS, place, setups.seal(place, setup));
  const connection = { id: place.id, reviewed: false, ...stored, ...settings, ...moved };
  // What was approved for a caller's own session must not run in everybody's.
  if (stored && sessionModeOf(stored) !== sessionModeOf(connection)) {
    connection.revision = randomHex(16);
  }
  await change.set(CONNECTIONS, place, connection as Connection);
  // The API has already asked for the confirmation, and naming a server in the file counts as one.
  if (
    moved &&
    moved.badge !== 'official' &&
    (moved.host !== stored?.host || moved.badge !== stored.badge)
  ) {
    const after = { badge: moved.badge, host: moved.host };
    change.note(place.workspace, { action: 'connection.badge_confirmed', target: place.id, after });
  }
}

export async function deleteConnection(
  change: Change,
  adapters: Adapters,
  place: Place,
): Promise<void> {
  const { workspace } = place;
  for (const id of (await change.list(TOOLS, workspace, toolId(place.id, ''))).keys()) {
    await change.set(TOOLS, { workspace, id }, undefined, false);
  }
  await retireSignIns(change, place);
  for (const { storage } of Object.values(adapters)) await storage?.onRemoved?.(change, place);
  await change.set(SEALED_SETUPS, place, undefined);
  await change.set(CONNECTIONS, place, undefined);
  await change.set(FORMER_CONNECTIONS, place, { at: Date.now() }, false);
}

/** Policy forgets its tools' settings first, so that a later connection of the same id starts closed. */
export async function removeWithSettings(
  { ask, records }: ServiceContext,
  adapters: Adapters,
  caller: Caller,
  id: string,
): Promise<void> {
  await ask(forgetConnection, caller, { id });
  await records.change(caller, (change) =>
    deleteConnection(change, adapters, { workspace: caller.workspace, id }),
  );
}

/** Has the replica that holds the link try the server. The outcome is then on record. */
export async function tryConnection(
  { askPatiently, models }: ServiceContext,
  place: Place,
  { again }: { again: boolean },
): Promise<void> {
  await models.confirm();
  const sync = syncConnection[connectionAt(models, place).worker_group];
  await askPatiently(sync, { ...SYSTEM, workspace: place.workspace }, { id: place.id, again });
}
