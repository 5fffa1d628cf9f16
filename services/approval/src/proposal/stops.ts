import { TEMPORARY_STOPS, ToolgateError, type Problem } from '@toolgate/contracts/errors';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import { checkApproval } from '@toolgate/contracts/policy';
import { SECOND_MS, SYSTEM, type Caller } from '@toolgate/contracts/primitives';
import { agentOffProblem, waitAtMost, type ServiceContext } from '@toolgate/service';
import { argumentsId, proofOf, type Proposal } from './proposal';
import type { ProposalStore } from './store';

/** An approval does not depend on policy being up, since the call is checked again anyway. */
const POLICY_WAIT_MS = 2 * SECOND_MS;

async function askPolicy(
  context: ServiceContext,
  store: ProposalStore,
  proposal: Proposal,
  approver: Caller,
): Promise<Problem | undefined> {
  const { call, workspace } = proposal;
  const id = argumentsId(proposal, 'proposed');
  const json = (await store.readArguments([id])).get(id);
  if (json === undefined) return undefined;
  const approved = proofOf(proposal, { by: approver.id, at: Date.now() });
  const asked = { call, approved, arguments: parseExact(json) as JsonObject };
  const asking = context.ask(checkApproval, { ...SYSTEM, workspace }, asked).catch(() => undefined);
  return (await waitAtMost(POLICY_WAIT_MS, asking))?.error;
}

/** Turns an approval down while the call would only be refused, so that the proposal is not used up. */
export async function assertNotStopped(
  context: ServiceContext,
  store: ProposalStore,
  proposal: Proposal,
  approver: Caller,
): Promise<void> {
  const { workspace, agent } = proposal.call;
  const stop =
    agentOffProblem(context.models, workspace, agent) ??
    (await askPolicy(context, store, proposal, approver));
  if (stop === undefined || !TEMPORARY_STOPS.includes(stop.code)) return;
  throw new ToolgateError(stop.code, {
    why: `${stop.why} The proposal is still pending.`,
    next_step: 'Approve it again once that is over, or decline it.',
  });
}
