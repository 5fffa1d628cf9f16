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

/** Sets `started_at`, so that the present mail server and provider count as trusted by the person. */
export function noteStart(change: Change, place: Place): Promise<void> {
  return updateAccount(change, place, { started_at: new Date().toISOString() });
}

/** Whether anybody has signed in to it. From then on, only an owner can reset it. */
export function isInUse({ password, has_used_sso, has_signed_in }: Account): boolean {
  return password !== undefined || has_used_sso || has_signed_in === true;
}
