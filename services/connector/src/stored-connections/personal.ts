import { randomHex } from '@toolgate/bus';
import { CONNECTIONS, createPersonalConnection } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { MAX_PERSONAL_CONNECTIONS, SYSTEM } from '@toolgate/contracts/primitives';
import { FORMER_CONNECTIONS, PEOPLE } from '@toolgate/contracts/workspace';
import type { RecordReader, ServiceContext } from '@toolgate/service';
import { eachMinuteAndOnDemand, type Adapters, type Place, type StoredSetup } from '../adapter';
import type { SetupStore } from '../setups/setup-store';
import { namesIn } from '../vault/references';
import { assertMayConnect, setupInRequest } from './connect-checks';
import { removeWithSettings, saveConnection, tryConnection } from './store';
import { freshView } from './view';

/** A personal connection is an MCP server that its person signs in to with what is their own. */
export function asPersonal(setup: StoredSetup): StoredSetup {
  const { mcp } = setup;
  if (mcp === undefined || !('url' in mcp)) {
    throw new ToolgateError('invalid_request', { why: 'Only an MCP server can be personal.' });
  }
  const { client_id = '', client_secret = '' } = mcp.oauth ?? {};
  if ([...Object.values(mcp.headers), client_id, client_secret].flatMap(namesIn).length > 0) {
    throw new ToolgateError('forbidden', {
      why: 'A personal connection cannot use the workspace’s secrets.',
      next_step: 'Give a key of your own, or sign in.',
    });
  }
  return {
    ...setup,
    mcp: { ...mcp, oauth: mcp.oauth && { ...mcp.oauth, sign_in: 'each_member' } },
  };
}

/** Picks a free id at random. If people chose it, a clash would reveal another person's connection. */
export async function unusedPlace(
  reader: RecordReader,
  { workspace, app = 'app' }: { workspace: string; app?: string },
  draw: () => string = () => randomHex(6),
): Promise<Place> {
  for (;;) {
    const id = `my-${app}-${draw()}`;
    const present = await reader.get(CONNECTIONS, workspace, id);
    if (!present && !(await reader.get(FORMER_CONNECTIONS, workspace, id)))
      return { workspace, id };
  }
}

function removeWithTheirPeople(context: ServiceContext, adapters: Adapters): void {
  const { models } = context;
  const personal = new Map<string, Place & { person: string }>();
  models.watch(CONNECTIONS, ({ workspace, id, after }) => {
    if (after?.personal_to === undefined) personal.delete(`${workspace}/${id}`);
    else personal.set(`${workspace}/${id}`, { workspace, id, person: after.personal_to });
  });

  const removeOrphans = eachMinuteAndOnDemand(
    context,
    'A removal will be tried again',
    async () => {
      for (const { workspace, id, person } of [...personal.values()]) {
        if (models.get(PEOPLE, workspace, person)) continue;
        await removeWithSettings(context, adapters, { ...SYSTEM, workspace }, id);
      }
    },
  );
  models.watch(PEOPLE, ({ after }) => after || removeOrphans());
}

export function servePersonalConnections(context: ServiceContext, setups: SetupStore): void {
  removeWithTheirPeople(context, setups.adapters);

  context.serve(createPersonalConnection, async (input, caller) => {
    const { workspace } = caller;
    const setup = asPersonal(setupInRequest(setups, input) as StoredSetup);
    await assertMayConnect(context, setups, caller, setup, input.confirm_badge);

    const place = await context.records.change(caller, async (change) => {
      const existing = await change.list(CONNECTIONS, workspace);
      const own = [...existing.values()].filter(({ personal_to }) => personal_to === caller.id);
      if (own.length >= MAX_PERSONAL_CONNECTIONS) {
        const why = `A person has at most ${MAX_PERSONAL_CONNECTIONS} personal connections.`;
        throw new ToolgateError('conflict', { why, next_step: 'Remove one first.' });
      }
      const unused = await unusedPlace(change, { workspace, app: setups.identify(setup).app });
      const { name, timeout_seconds, session } = input;
      const settings = { name, timeout_seconds, session, personal_to: caller.id };
      await saveConnection(change, setups, unused, { settings, setup });
      return unused;
    });
    await tryConnection(context, place, { again: false });
    return freshView(context, caller, place.id);
  });
}
