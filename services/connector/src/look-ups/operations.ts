import { accountFor, checkMetaAppIn, stateAmountIn } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import type { Cleanup, ServiceContext } from '@toolgate/service';
import type { Worker } from '../open-connections/worker';
import type { SetupStore } from '../setups/setup-store';
import { connectionAt } from '../stored-connections/view';
import { stateAmount } from './amount/work-out';
import { lookUpWith, type LookUpScope } from './look-up';
import { checkMeta } from './meta-check';

/** A proposal waits no longer than this for its amount. */
const AMOUNT_MS = 4 * SECOND_MS;
const CHECK_MS = 60 * SECOND_MS;

/** Serves the operations for which Toolgate itself reads from one of a worker's servers. */
export function serveLookUps(context: ServiceContext, worker: Worker, setups: SetupStore): Cleanup {
  function scopeOf(
    id: string,
    caller: Caller,
    person: string | undefined,
    ms: number,
  ): LookUpScope {
    const place = { workspace: caller.workspace, id };
    const connection = connectionAt(context.models, place);
    const link = found(worker.linkTo(place), `connection "${id}"`);
    const account = accountFor(connection, person);
    return { link, connection, caller, person, account, deadline: Date.now() + ms };
  }

  const stopStating = context.serve(stateAmountIn[worker.group], (input, caller) => {
    const scope = scopeOf(input.id, caller, input.person, AMOUNT_MS);
    const call = { app: scope.connection.app, tool: input.upstream_name, args: input.arguments };
    return stateAmount(call, lookUpWith(context, scope));
  });
  const stopChecking = context.serve(checkMetaAppIn[worker.group], ({ id }, caller) =>
    checkMeta(context, setups, scopeOf(id, caller, caller.id, CHECK_MS)),
  );

  return async () => {
    await stopStating();
    await stopChecking();
  };
}
