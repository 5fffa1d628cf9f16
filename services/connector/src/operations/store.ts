import { isDeepStrictEqual } from 'node:util';
import { randomHex } from '@toolgate/bus';
import { MONID } from '@toolgate/contracts/billing';
import { SYSTEM, type Caller } from '@toolgate/contracts/common';
import {
  CONNECTIONS,
  sessionModeOf,
  syncConnection,
  toolId,
  TOOLS,
  type Connection,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { forgetConnection } from '@toolgate/contracts/policy';
import { FORMER_CONNECTIONS } from '@toolgate/contracts/workspace';
import {
  type Change,
  type RecordReader,
  type Sealer,
  type ServiceContext,
} from '@toolgate/service';
import { identify } from '../catalogue/identify';
import {
  openAddress,
  sealAddress,
  SEALED_ADDRESSES,
  type Address,
  type Place,
} from '../connection/address';
import { retireOutdatedSignIns, retireSignIns } from '../sign-in/grants';
import { SHELVES } from '../upstream/knowledge-base/store';
import { connectionAt } from './view';

export type ConnectionSettings = Partial<
  Pick<Connection, 'name' | 'timeout_seconds' | 'session' | 'personal_to' | 'reviewed'>
>;

export async function readAddress(
  records: RecordReader,
  sealer: Sealer,
  place: Place,
): Promise<Address> {
  const sealed = await records.get(SEALED_ADDRESSES, place.workspace, place.id);
  return openAddress(sealer, place, found(sealed, `address for ${place.id}`));
}

/** The file takes over a connection from the API, as it is. Its proposals and grants still hold. */
function isAdoption(before: Address, after: Address): boolean {
  if (before.isFromFile || !after.isFromFile) return false;
  // A set-up from the API names no file or command, so the folder plays no part.
  const setupIn = ({ isFromFile, directory, app, ...setup }: Address): unknown =>
    JSON.parse(JSON.stringify(setup));
  return (
    identify(before).app === identify(after).app &&
    isDeepStrictEqual(setupIn(before), setupIn(after))
  );
}

/** Creates or changes a connection. With a new address it reconnects, and what was reviewed stays. */
export async function saveConnection(
  change: Change,
  sealer: Sealer,
  place: Place,
  { settings, address }: { settings: ConnectionSettings; address?: Address },
): Promise<void> {
  if (place.id === MONID && address && !address.monid) {
    throw new ToolgateError('invalid_request', {
      why: 'Monid takes only a key.',
      next_step: 'Use PUT /v1/monid/key.',
    });
  }
  const stored = await change.get(CONNECTIONS, place.workspace, place.id);
  const isAdopted =
    stored && address && isAdoption(await readAddress(change, sealer, place), address);
  const moved = address && {
    ...identify(address),
    ...(!isAdopted && {
      revision: randomHex(16),
      status: 'connecting',
      failure: undefined,
      paused_until: undefined,
    }),
  };
  if (address) await retireOutdatedSignIns(change, sealer, place, address);
  if (address) await change.set(SEALED_ADDRESSES, place, sealAddress(sealer, place, address));
  const connection = { id: place.id, reviewed: false, ...stored, ...settings, ...moved };
  // What was approved for a caller's own session must not run in everybody's.
  if (stored && sessionModeOf(stored) !== sessionModeOf(connection)) {
    connection.revision = randomHex(16);
  }
  await change.set(CONNECTIONS, place, connection as Connection);
  // The API has asked for it by now, and the file is its operator's word.
  if (
    moved &&
    moved.badge !== 'official' &&
    (moved.host !== stored?.host || moved.badge !== stored.badge)
  ) {
    const after = { badge: moved.badge, host: moved.host };
    change.note(place.workspace, { action: 'connection.badge_confirmed', target: place.id, after });
  }
}

export async function deleteConnection(change: Change, place: Place): Promise<void> {
  const { workspace } = place;
  for (const id of (await change.list(TOOLS, workspace, toolId(place.id, ''))).keys()) {
    await change.set(TOOLS, { workspace, id }, undefined, false);
  }
  await retireSignIns(change, place);
  await change.set(SHELVES, place, undefined);
  await change.set(SEALED_ADDRESSES, place, undefined);
  await change.set(CONNECTIONS, place, undefined);
  await change.set(FORMER_CONNECTIONS, place, { at: Date.now() }, false);
}

/** Its settings go first, so that a later connection of the same id starts closed. */
export async function removeWithSettings(
  { ask, records }: ServiceContext,
  caller: Caller,
  id: string,
): Promise<void> {
  await ask(forgetConnection, caller, { id });
  await records.change(caller, (change) =>
    deleteConnection(change, { workspace: caller.workspace, id }),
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
