import type { RecordTable } from '@toolgate/bus';
import type { CallHeader } from '@toolgate/contracts/calls';
import {
  accountFor,
  CONNECTIONS,
  SECRETS,
  SIGN_INS,
  signInId,
} from '@toolgate/contracts/connector';
import type { Link } from '../open-connections/link';

/**
 * Why an approved call might now reach another account than it was approved for. A secret must be
 * unchanged since the proposal, as nothing shows whose it is. A sign-in, whose account the approver
 * sees, must be unchanged since the approval.
 */
export function whyCredentialsDiffer(
  records: RecordTable,
  { place: { workspace, id }, credentials }: Pick<Link, 'place' | 'credentials'>,
  { approved, received_at }: CallHeader,
): string | undefined {
  if (approved === undefined) return undefined;
  for (const name of credentials?.wanted ?? []) {
    const secret = records.get(SECRETS, workspace, name);
    if (secret && Date.parse(secret.set_at) > received_at) {
      return `The secret "${name}" changed after the call was proposed, and may open another account.`;
    }
  }
  const connection = records.get(CONNECTIONS, workspace, id);
  const account = connection && accountFor(connection, approved.by);
  const signIn = account && records.get(SIGN_INS, workspace, signInId(id, account));
  if (!signIn || Date.parse(signIn.linked_at) <= approved.at) return undefined;
  return `Somebody signed in to ${id} after the call was approved, perhaps as another account.`;
}
