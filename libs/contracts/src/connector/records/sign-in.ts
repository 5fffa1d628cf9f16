import { z } from 'zod';
import { Time } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import type { Connection } from './connection';

/** Stands for the person in a connection's shared sign-in. */
export const SHARED_ACCOUNT = '*';

/** What may be known of a sign-in. Its tokens stay sealed. */
export const SignIn = z.strictObject({
  connection: z.string(),
  account: z.string().describe('The person whose link it is, or `*` if it is shared.'),
  account_name: z.string().describe('The account at the vendor, as far as the vendor tells.'),
  status: z.enum(['active', 'expired']),
  failure: z.string().optional(),
  linked_by: z.string(),
  linked_at: Time,
  revision: z.string().describe('Changes whenever the tokens do.'),
  renew_at: Time.optional(),
});
export type SignIn = z.infer<typeof SignIn>;

/** By `signInId`. */
export const SIGN_INS = recordKind({ name: 'sign_in', owner: 'connector', schema: SignIn });

export function signInId(connection: string, account: string): string {
  return `${connection}/${account}`;
}

/** Whose sign-in a call uses. `person` is its approver, or else whom it is made for. */
export function accountFor(
  { sign_in }: Pick<Connection, 'sign_in'>,
  person: string | undefined,
): string | undefined {
  return sign_in === 'shared' ? SHARED_ACCOUNT : sign_in && person;
}
