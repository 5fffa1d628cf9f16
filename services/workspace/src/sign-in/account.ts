import type { Change, RecordReader } from '@toolgate/service';
import type { Place } from '../records';
import { Account, ACCOUNTS } from './kinds';

export async function accountOf(reader: RecordReader, { workspace, id }: Place): Promise<Account> {
  return (await reader.get(ACCOUNTS, workspace, id)) ?? Account.parse({});
}

export async function updateAccount(
  change: Change,
  place: Place,
  fields: Partial<Account>,
): Promise<void> {
  await change.set(ACCOUNTS, place, { ...(await accountOf(change, place)), ...fields });
}

/** The mail server and the provider of this moment are then not new to the person. */
export function noteStart(change: Change, place: Place): Promise<void> {
  return updateAccount(change, place, { started_at: new Date().toISOString() });
}

/** Once it is, only an owner can hand it to somebody. */
export function isInUse({ password, has_used_sso, has_signed_in }: Account): boolean {
  return password !== undefined || has_used_sso || has_signed_in === true;
}
