import { UNKNOWN_AMOUNT, type Amount } from '@toolgate/contracts/calls';
import { CONNECTIONS, stateAmountIn } from '@toolgate/contracts/connector';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import { SYSTEM } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { Proposal } from './proposal';

/**
 * What these arguments would move or commit, if the tool is one that does. It never fails. It may
 * read with the sign-in of `person`, who must be the one that the arguments come from.
 */
export async function amountOf(
  { ask, log, models }: ServiceContext,
  { call, target, risks }: Pick<Proposal, 'call' | 'target' | 'risks'>,
  json: string,
  person: string | undefined,
): Promise<Amount | undefined> {
  if (!risks.includes('money')) return undefined;
  const { workspace } = call;
  const { connection: id, upstream_name, worker_group } = target;
  if (models.get(CONNECTIONS, workspace, id)?.app === undefined) return UNKNOWN_AMOUNT;

  const input = { id, upstream_name, person, arguments: parseExact(json) as JsonObject };
  return ask(stateAmountIn[worker_group], { ...SYSTEM, workspace }, input).catch((err: unknown) => {
    log.warn({ err, call_id: call.id }, 'An amount could not be worked out');
    return UNKNOWN_AMOUNT;
  });
}
