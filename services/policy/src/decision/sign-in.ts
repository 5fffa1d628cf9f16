import { accountFor } from '@toolgate/contracts/connector';
import { isAllowed, usesOwnAccount } from '@toolgate/contracts/workspace';
import { howToSignIn } from '@toolgate/wording';
import { callCheck, type Objection } from './check';
import type { Attempt, KnownSituation } from './situation';

/** Admins make keys and set `acts_for`, so neither is enough to reach a person's own account. */
function missingConsent(
  { agent, tool, personId, consent }: KnownSituation,
  { key_origin }: Attempt,
): Objection<'sign_in_needed'> | undefined {
  if (!usesOwnAccount(tool.connection) || personId === undefined) return undefined;
  if (key_origin === 'no_key' || isAllowed(key_origin, personId, consent)) return undefined;
  return {
    code: 'sign_in_needed',
    setting: `people.${personId}.consents.${agent.id}`,
    why: `This call would use ${personId}’s own account, and they have not allowed this key to read and change it.`,
    next_step: `Ask ${personId} to allow it, then call again: toolgate consents give ${agent.id} ${key_origin.key}`,
  };
}

export const isSignedIn = callCheck({
  name: 'signed_in',
  codes: ['sign_in_needed'],
  readsArguments: false,
  setting: ({ tool }) => `connections.${tool.connection.id}.sign_in`,
  objection(situation, attempt) {
    const { tool, personId, signInOf } = situation;
    const { connection } = tool;
    const refusal = missingConsent(situation, attempt);
    if (refusal || connection.sign_in === undefined) return refusal;
    const code = 'sign_in_needed';
    const account = accountFor(connection, attempt.approval?.approved.by ?? personId);
    if (account === undefined) {
      return {
        code,
        why: `Each member signs in to ${connection.id} themselves, and this call is made for nobody.`,
        next_step: 'Ask an owner for a connection with a shared sign-in.',
      };
    }
    const status = signInOf?.(account)?.status;
    if (status === 'active') return undefined;
    const who = connection.sign_in === 'shared' ? 'an owner' : account;
    return {
      code,
      why: `The connection ${connection.id} needs ${who} to sign in${status ? ' again' : ''}.`,
      next_step: `Ask ${who} to sign in, then call again: ${howToSignIn(connection.id)}`,
    };
  },
});
