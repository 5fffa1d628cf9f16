import type { Answer, ApprovalProof } from '@toolgate/contracts/calls';
import type { Proposal } from './proposal';

/** The proof that the call carries if this answer approves the proposal. */
export function proofOf(proposal: Proposal, answer: Answer): ApprovalProof {
  const { _id, target, revision, edited, proposed, cancelled } = proposal;
  return {
    ...answer,
    approval_id: _id,
    fingerprint: target.fingerprint,
    revision,
    arguments_digest: (edited ?? proposed).digest ?? '',
    edited: edited !== undefined,
    cancelled,
  };
}
