import { z } from 'zod';
import { ById, Id, Time } from '../../primitives/names';
import { ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { SignIn } from '../records/sign-in';

const operation = operationsOf('connector');
const path = '/v1/connections/{id}/sign-in';
const VENDOR_MS = 90_000;

const SignInView = SignIn.omit({ revision: true, renew_at: true });
export type SignInView = z.infer<typeof SignInView>;

export const beginSignIn = operation({
  name: 'connections.sign-in',
  summary: 'Begin to sign in to a connection. Open the `url` in your own browser',
  route: { method: 'POST', path, access: ANY_PERSON },
  input: ById,
  output: z.object({ url: z.string().describe('Works once.'), expires_at: Time }),
  timeoutMs: VENDOR_MS,
});

export const endSignIn = operation({
  name: 'connections.sign-out',
  summary: 'End a sign-in, and revoke its tokens at the vendor',
  route: { method: 'DELETE', path, access: ANY_PERSON },
  input: ById.extend({ person: Id.optional().describe('For an owner or admin: whose link.') }),
  output: z.object({
    revocation: z
      .enum(['done', 'pending', 'not_offered'])
      .describe('A pending one is tried again for a day. Some vendors offer none.'),
  }),
  timeoutMs: VENDOR_MS,
});

export const listSignIns = operation({
  name: 'connections.sign-ins',
  summary: 'List a connection’s sign-ins. A member sees their own and the shared one',
  route: { method: 'GET', path: `${path}s`, access: ANY_PERSON },
  input: ById.extend(Paging),
  output: pageOf(SignInView),
});

const Ticket = z.strictObject({ ticket: z.string() });

export const describeSignIn = operation({
  name: 'connections.describe-sign-in',
  summary: 'Tell what a sign-in link is for, without using it up',
  input: Ticket,
  output: z.object({ purpose: z.string() }),
});

export const continueSignIn = operation({
  name: 'connections.continue-sign-in',
  summary: 'Use up a sign-in link, and bind the sign-in to this browser',
  input: Ticket.extend({ browser: z.string() }),
  output: z.object({ url: z.string() }),
});

export const finishSignIn = operation({
  name: 'connections.finish-sign-in',
  summary: 'Take the vendor’s answer, and get the tokens',
  input: z.strictObject({ query: z.string(), browser: z.string() }),
  output: SignInView,
  timeoutMs: VENDOR_MS,
});

export const endOwnAccounts = operation({
  name: 'sign-in.end-own-accounts',
  summary: 'Answer once a reset person’s vendor sign-ins and personal connections have ended',
  input: z.strictObject({ person: Id }),
});
