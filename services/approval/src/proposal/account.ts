import type { RecordTable } from '@toolgate/bus';
import { accountFor, CONNECTIONS, SIGN_INS, signInId } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { howToSignIn } from '@toolgate/wording';
import type { Proposal } from './proposal';

/** The vendor's account that the call would run as, if this person approved it. */
export function accountOf(
  records: RecordTable,
  { workspace, target }: Proposal,
  approver: string,
): string | undefined {
  const connection = records.get(CONNECTIONS, workspace, target.connection);
  const account = connection && accountFor(connection, approver);
  if (account === undefined) return undefined;
  const signIn = records.get(SIGN_INS, workspace, signInId(target.connection, account));
  return signIn?.status === 'active' ? signIn.account_name : undefined;
}

/** The same, but it refuses where the call would fail for want of a sign-in and waste the approval. */
export function neededAccountOf(
  records: RecordTable,
  proposal: Proposal,
  approver: string,
): string | undefined {
  const { connection: id } = proposal.target;
  const mode = records.get(CONNECTIONS, proposal.workspace, id)?.sign_in;
  const account = accountOf(records, proposal, approver);
  if (mode === undefined || account !== undefined) return account;
  const whose = mode === 'shared' ? 'the shared' : 'your own';
  throw new ToolgateError('sign_in_needed', {
    why: `The call runs with ${whose} sign-in to ${id}, which is missing or has expired. The proposal is still pending.`,
    next_step: `Sign in, then approve it again: ${howToSignIn(id)}`,
  });
}
