import { z } from 'zod';
import { ById } from '../../primitives/names';
import { operationsOf } from '../../operation/operation';
import { Approval } from './approvals';

const operation = operationsOf('approval');

/** The topic on which approval tells gateways that a proposal has changed. */
export const PROPOSAL_HINTS = 'proposal';
export interface ProposalHint {
  workspace: string;
  id: string;
}

const ProposalState = z.object({
  id: z.string(),
  version: z.string().describe('Differs after each change.'),
  answerers: z.array(z.string()),
  agent: z.string(),
  call_id: z.string(),
  received_at: z.number(),
  is_pending: z.boolean(),
  has_ended: z.boolean(),
});
export type ProposalState = z.infer<typeof ProposalState>;

export const listProposalStates = operation({
  name: 'approvals.states',
  summary: 'List a workspace’s proposals whose calls are open, or have ended since a time',
  input: z.strictObject({ since: z.number() }),
  output: z.array(ProposalState),
});

export const readProposal = operation({
  name: 'approvals.read',
  summary: 'Read a proposal for a gateway, which shows it to those who may answer it',
  input: ById,
  output: z.object({ state: ProposalState, approval: Approval }),
});
