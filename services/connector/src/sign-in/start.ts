import {
  accountFor,
  beginSignIn,
  CONNECTIONS,
  continueSignIn,
  describeSignIn,
  endSignIn,
  finishSignIn,
  isOthers,
  listSignIns,
  SHARED_ACCOUNT,
  SIGN_INS,
  signInId,
  type Connection,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import { PEOPLE } from '@toolgate/contracts/workspace';
import { waitAtMost, type ServiceContext } from '@toolgate/service';
import { eachMinuteAndOnDemand } from '../adapter';
import type { SetupStore } from '../setups/setup-store';
import { tryConnection } from '../stored-connections/store';
import type { Vault } from '../vault/vault';
import { Attempts } from './attempts';
import { Flow } from './flow';
import { FOLLOWED_RESETS, followResets } from './follow-resets';
import { ISSUERS, retireSignIn, REVOCATIONS, SEALED_GRANTS } from './grants';
import { SignInSetups } from './sign-in-setups';
import { Revoker } from './revoker';
import { SignIns } from './sign-ins';

export const SIGN_IN_RECORDS = [SIGN_INS, SEALED_GRANTS, REVOCATIONS, ISSUERS, FOLLOWED_RESETS];

const FIRST_LISTING_MS = 20 * SECOND_MS;

function forbidden(why: string): ToolgateError {
  return new ToolgateError('forbidden', { why });
}

/** Somebody else's personal connection has no sign-in that anybody else may see or touch. */
function connectionFor({ models }: ServiceContext, caller: Caller, id: string): Connection {
  const connection = models.get(CONNECTIONS, caller.workspace, id);
  return found(
    connection && !isOthers(connection, caller) ? connection : undefined,
    `connection "${id}"`,
  );
}

function serveFlow(context: ServiceContext, flow: Flow, attempts: Attempts): void {
  const { serve } = context;

  serve(beginSignIn, ({ id }, caller) => {
    const connection = connectionFor(context, caller, id);
    if (connection.sign_in === 'shared' && caller.role !== 'owner') {
      throw forbidden('This connection has one shared sign-in, which an owner makes.');
    }
    const account = accountFor(connection, caller.id) ?? caller.id;
    return flow.begin({ workspace: caller.workspace, id }, caller.id, account);
  });
  serve(describeSignIn, async ({ ticket }) => ({ purpose: (await attempts.peek(ticket)).purpose }));
  serve(continueSignIn, async ({ ticket, browser }) => ({
    url: (await attempts.bindTo(browser, ticket)).url,
  }));
  serve(finishSignIn, async ({ query, browser }) => {
    const { workspace, signIn } = await flow.finish(new URLSearchParams(query), browser);
    // The sign-in stands even if the server is down, which the connection's status then says.
    const trying = tryConnection(context, { workspace, id: signIn.connection }, { again: false });
    await waitAtMost(
      FIRST_LISTING_MS,
      trying.catch(() => undefined),
    );
    return signIn;
  });
}

function serveLinks(context: ServiceContext, revoker: Revoker): void {
  const { models, records, serve } = context;

  serve(listSignIns, ({ id, ...paging }, caller) => {
    connectionFor(context, caller, id);
    const visible = [...models.list(SIGN_INS, caller.workspace).values()]
      .filter(({ connection }) => connection === id)
      .filter(
        ({ account }) => caller.role !== 'member' || [caller.id, SHARED_ACCOUNT].includes(account),
      )
      .map(({ revision, renew_at, ...view }) => view);
    return pageThrough(visible, paging, ({ account }) => account);
  });

  serve(endSignIn, async ({ id, person }, caller) => {
    const { workspace } = caller;
    const connection = connectionFor(context, caller, id);
    const account = accountFor(connection, person ?? caller.id) ?? caller.id;
    if (account !== caller.id && caller.role === 'member') {
      throw forbidden('Only an owner or admin may end a sign-in that is not their own.');
    }
    const signIn = found(models.get(SIGN_INS, workspace, signInId(id, account)), 'such sign-in');
    const retired = await records.change(caller, (change) =>
      retireSignIn(change, workspace, signIn),
    );
    return { revocation: retired ? await revoker.revoke({ workspace, id: retired }) : 'done' };
  });
}

export async function startSignIns(
  context: ServiceContext,
  setups: SetupStore,
  vault: Vault,
): Promise<SignIns> {
  const { database, models } = context;
  const signInSetups = new SignInSetups(context, setups, vault);
  const attempts = await Attempts.open(database, setups.sealer);
  const signIns = new SignIns(context, signInSetups);
  const revoker = new Revoker(context, signInSetups);

  const revokeRetired = eachMinuteAndOnDemand(context, 'Revoking will be tried again', () =>
    revoker.runOnce(),
  );
  context.onStop(models.watch(SIGN_INS, ({ after }) => after || revokeRetired()));
  context.onStop(models.watch(PEOPLE, ({ after }) => after || revokeRetired()));
  context.beforeErasing.push((workspace) => revoker.revokeAllOf(workspace));
  context.onStop(() => signIns.finishRenewals());
  context.every(SECOND_MS / 2, async () => signIns.renewDue(Date.now()));

  serveFlow(context, new Flow(context, signInSetups, attempts), attempts);
  serveLinks(context, revoker);
  followResets(context, setups.adapters);
  return signIns;
}
