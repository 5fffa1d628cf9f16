import { CONNECTIONS, endOwnAccounts, SIGN_INS } from '@toolgate/contracts/connector';
import { forgetConnection } from '@toolgate/contracts/policy';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { RESETS } from '@toolgate/contracts/workspace';
import type { RecordReader, ServiceContext } from '@toolgate/service';
import { z } from 'zod';
import { eachMinuteAndOnDemand, privateRecords, type Adapters, type Place } from '../adapter';
import { deleteConnection } from '../stored-connections/store';
import { retireSignIn } from './grants';

/** The id of the last reset that was followed, by the person's id. What they set up since then stays. */
export const FOLLOWED_RESETS = privateRecords('followed_reset', z.string());

async function personalConnectionsOf(reader: RecordReader, person: Place): Promise<string[]> {
  const connections = [...(await reader.list(CONNECTIONS, person.workspace)).values()];
  return connections.filter(({ personal_to }) => personal_to === person.id).map(({ id }) => id);
}

/** Personal connections are deleted, not signed out: a key may be anywhere in their set-up. */
async function follow(
  { ask, models, records }: ServiceContext,
  adapters: Adapters,
  person: Place,
): Promise<void> {
  const { workspace } = person;
  const caller = { ...SYSTEM, workspace };
  const isFollowed = async (reader: RecordReader): Promise<boolean> =>
    (await reader.get(FOLLOWED_RESETS, workspace, person.id)) ===
    models.get(RESETS, workspace, person.id)?.id;

  // Listed before the check. Otherwise a connection made after another replica finished the reset
  // would be deleted.
  const doomed = await personalConnectionsOf(records, person);
  if (await isFollowed(records)) return;
  for (const id of doomed) await ask(forgetConnection, caller, { id });

  await records.change(caller, async (change) => {
    await models.confirm();
    const reset = models.get(RESETS, workspace, person.id);
    if (reset === undefined || (await isFollowed(change))) return;
    await change.set(FOLLOWED_RESETS, person, reset.id);
    for (const signIn of (await change.list(SIGN_INS, workspace)).values()) {
      if (signIn.account === person.id) await retireSignIn(change, workspace, signIn);
    }
    for (const id of await personalConnectionsOf(change, person)) {
      await deleteConnection(change, adapters, { workspace, id });
    }
  });
}

/** Ends the vendor sign-ins and personal connections of whoever is reset, also after being down. */
export function followResets(context: ServiceContext, adapters: Adapters): void {
  const waiting = new Set<Place>();
  const followWaiting = eachMinuteAndOnDemand(
    context,
    'A reset will be followed later',
    async () => {
      for (const person of waiting) {
        await follow(context, adapters, person);
        waiting.delete(person);
      }
    },
  );

  context.onStop(
    context.models.watch(RESETS, ({ workspace, id, after }) => {
      if (after === undefined) return;
      waiting.add({ workspace, id });
      followWaiting();
    }),
  );
  context.serve(endOwnAccounts, async ({ person }, { workspace }) => {
    await follow(context, adapters, { workspace, id: person });
    return {};
  });
}
