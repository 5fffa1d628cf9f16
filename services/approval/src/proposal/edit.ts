import { ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { checkApproval } from '@toolgate/contracts/policy';
import { SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { formatMicros } from '@toolgate/wording';
import { argumentsInfoOf } from './admit';
import { amountOf } from './amount';
import { proofOf, type ArgumentsInfo, type Proposal } from './proposal';

export interface Edit {
  json: string;
  info: ArgumentsInfo;
}

/**
 * Checks an approver's arguments before anything is stored, so that a mistake neither uses up the
 * proposal nor logs forbidden data. Arguments that change nothing are no edit.
 */
export async function checkEdit(
  context: ServiceContext,
  proposal: Proposal,
  edited: JsonObject,
  approver: Caller,
): Promise<Edit | undefined> {
  const json = stringifyExact(edited);
  const info = argumentsInfoOf(json);
  if (info.digest === proposal.proposed.digest) return undefined;

  const { call, workspace } = proposal;
  const approved = proofOf({ ...proposal, edited: info }, { by: approver.id, at: Date.now() });
  const asked = { call, approved, arguments: edited };
  const { error, cost } = await context.ask(checkApproval, { ...SYSTEM, workspace }, asked);
  if (error) throw new ToolgateError(error.code, error);
  if (cost && cost.quoted_micros > (proposal.cost?.quoted_micros ?? 0)) {
    throw new ToolgateError('quote_expired', {
      why: `The edited call could cost ${formatMicros(cost.quoted_micros)}, more than was quoted.`,
      next_step: 'Ask for no more than was proposed, or decline it.',
    });
  }
  const amount = await amountOf(context, proposal, json, approver.id);
  return { json, info: { ...info, amount } };
}
