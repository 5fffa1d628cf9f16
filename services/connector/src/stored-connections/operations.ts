import {
  checkMetaApp,
  checkMetaAppIn,
  CONNECTIONS,
  createConnection,
  getConnection,
  isVisibleTo,
  KINDS,
  kindsIn,
  listConnections,
  refreshConnection,
  removeConnection,
  resumeConnection,
  splitSetup,
  updateConnection,
  type Connection,
  type Setups,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { StoredSetup } from '../adapter';
import type { SetupStore } from '../setups/setup-store';
import { assertMayConnect, setupInRequest, withSignIn } from './connect-checks';
import { asPersonal } from './personal';
import { settleReplacement } from './replacement';
import { removeWithSettings, saveConnection, tryConnection } from './store';
import { connectionAt, freshView, viewsOf } from './view';

const MAX_CONNECTIONS = 1000;

/** What an owner has reviewed and consented to was for one host, so only an owner may move it. */
async function assertMayMove(
  context: ServiceContext,
  setups: SetupStore,
  caller: Caller,
  connection: Connection,
  { setup, hasConfirmed }: { setup: StoredSetup; hasConfirmed?: boolean },
): Promise<void> {
  if (kindsIn(setup).some((kind) => KINDS[kind].hasReach) && caller.role !== 'owner') {
    const why = 'Only an owner can change the organisations or projects that a connection reaches.';
    throw new ToolgateError('forbidden', { why });
  }
  const now = setups.identify(setup);
  const fields = ['kind', 'host', 'app', 'badge'] as const;
  if (fields.every((field) => now[field] === connection[field])) return;
  if (caller.role !== 'owner' && connection.personal_to === undefined) {
    const why = 'Only an owner can move a connection to another server.';
    throw new ToolgateError('forbidden', { why });
  }
  await assertMayConnect(context, setups, caller, setup, hasConfirmed);
}

/** In a shared session, an admin's agent would see what every person's agents have opened. */
function assertMayShareSession(caller: Caller, { session, personal_to }: Connection): void {
  if (session === 'shared' || caller.role === 'owner' || personal_to !== undefined) return;
  throw new ToolgateError('forbidden', { why: 'Only an owner can let callers share one session.' });
}

function assertRoomFor(id: string, existing: Map<string, Connection>): void {
  if (existing.has(id)) {
    throw new ToolgateError('conflict', { why: `The connection "${id}" already exists.` });
  }
  const shared = [...existing.values()].filter(({ personal_to }) => personal_to === undefined);
  if (shared.length >= MAX_CONNECTIONS) {
    const why = `A workspace has at most ${MAX_CONNECTIONS} connections.`;
    throw new ToolgateError('conflict', { why, next_step: 'Remove one first.' });
  }
}

export function serveConnections(context: ServiceContext, setups: SetupStore): void {
  const { askPatiently, models, records, serve } = context;

  serve(listConnections, (paging, caller) => {
    const all = [...models.list(CONNECTIONS, caller.workspace).values()];
    const visible = all.filter((connection) => isVisibleTo(connection, caller));
    const page = pageThrough(visible, paging, ({ id }) => id);
    return { ...page, items: viewsOf(models, caller, page.items) };
  });

  serve(getConnection, ({ id }, caller) => freshView(context, caller, id));

  serve(createConnection, async (input, caller) => {
    const { id, name, timeout_seconds, session } = input;
    const place = { workspace: caller.workspace, id };
    const setup = setupInRequest(setups, input) as StoredSetup;
    await assertMayConnect(context, setups, caller, setup, input.confirm_badge);
    // An owner's first tool list counts as reviewed. An admin's does not, so all of its tools come
    // in held.
    const settings = { name, timeout_seconds, session, reviewed: caller.role !== 'owner' };
    await records.change(caller, async (change) => {
      assertRoomFor(id, await change.list(CONNECTIONS, place.workspace));
      await saveConnection(change, setups, place, { settings, setup });
    });
    await tryConnection(context, place, { again: false });
    return freshView(context, caller, id);
  });

  serve(updateConnection, async (input, caller) => {
    const { id, app, key, oauth, confirm_badge: hasConfirmed, confirm_sign_out, ...fields } = input;
    const place = { workspace: caller.workspace, id };
    const connection = connectionAt(models, place);
    if (input.session === 'shared') assertMayShareSession(caller, connection);
    const { setup: given, rest: settings } = splitSetup(fields as typeof fields & Setups);
    const isNewSignIn = given === undefined && app === undefined && (key ?? oauth) !== undefined;
    const typed = isNewSignIn
      ? withSignIn(setups, await setups.read(records, place), { app: connection.app, key, oauth })
      : setupInRequest(setups, { app, key, oauth, ...given });
    const isPersonal = connection.personal_to !== undefined;
    const setup = typed && isPersonal ? asPersonal(typed) : typed;
    if (setup) await assertMayMove(context, setups, caller, connection, { setup, hasConfirmed });
    await records.change(caller, async (change) => {
      found(await change.get(CONNECTIONS, place.workspace, id), `connection "${id}"`);
      const replacement =
        setup && !isPersonal
          ? await settleReplacement(change, setups, place, { setup, request: input })
          : setup;
      await saveConnection(change, setups, place, { settings, setup: replacement });
    });
    if (setup) await tryConnection(context, place, { again: false });
    return freshView(context, caller, id);
  });

  serve(removeConnection, async ({ id }, caller) => {
    // An empty change checks the request's preconditions, before policy forgets anything.
    await records.change(caller, async () => undefined);
    await removeWithSettings(context, setups.adapters, caller, id);
    return {};
  });

  serve(refreshConnection, async ({ id }, caller) => {
    await tryConnection(context, { workspace: caller.workspace, id }, { again: true });
    return freshView(context, caller, id);
  });

  serve(checkMetaApp, ({ id }, caller) => {
    const { worker_group } = connectionAt(models, { workspace: caller.workspace, id });
    return askPatiently(checkMetaAppIn[worker_group], caller, { id });
  });

  serve(resumeConnection, async ({ id }, caller) => {
    const place = { workspace: caller.workspace, id };
    await records.change(caller, async (change) => {
      const connection = found(
        await change.get(CONNECTIONS, place.workspace, id),
        `connection "${id}"`,
      );
      const resumed = { ...connection, paused_until: undefined };
      await change.set(CONNECTIONS, place, resumed, { action: 'connection.resumed' });
    });
    await tryConnection(context, place, { again: false });
    return freshView(context, caller, id);
  });
}
