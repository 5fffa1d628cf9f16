import { appNamed, type AppChoice } from '@toolgate/catalogue';
import type { Caller } from '@toolgate/contracts/common';
import type { Setups } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { findLock } from '@toolgate/contracts/policy';
import type { ServiceContext } from '@toolgate/service';
import { identify, setupOf } from '../catalogue/identify';
import { typedAddress, type Address } from '../connection/address';

const WARNINGS = {
  third_party: 'is run by a third party, through which your data would pass',
  not_verified: 'is not in Toolgate’s catalogue, so nothing is known of who runs it',
};

/** The address in a request, if it holds one. */
export function addressIn(fields: AppChoice & Setups): Address | undefined {
  const setup = setupOf(fields);
  return setup && { ...typedAddress(setup), app: fields.app };
}

/** Another key or sign-in for the same server. Its address may say more, such as `read_only=true`. */
export function withSignIn({ mcp: stored }: Address, choice: AppChoice): Address | undefined {
  const mcp = setupOf(choice)?.mcp;
  if (!mcp || !('url' in mcp) || !stored || !('url' in stored)) {
    const why = 'This connection has a set-up of its own. Give the whole of it again.';
    throw new ToolgateError('invalid_request', { why });
  }
  const others = Object.entries(stored.headers).filter(([name]) => !/^authorization$/i.test(name));
  const headers = { ...Object.fromEntries(others), ...mcp.headers };
  return addressIn({ app: choice.app, mcp: { ...mcp, url: stored.url, headers } });
}

/** Refuses a connection that the plan lacks, or whose badge the caller has not confirmed. */
export async function assertMayConnect(
  { ask }: ServiceContext,
  caller: Caller,
  address: Address,
  hasConfirmed: boolean | undefined,
): Promise<void> {
  const { app: id, badge, host } = identify(address);
  const app = appNamed(id);
  const { locked } = await ask(findLock, caller, { requires: app?.requires ?? [] });
  if (locked !== undefined) {
    throw new ToolgateError('not_available', {
      why: `${app?.name ?? host} cannot be connected. ${locked}`,
      next_step: 'Ask the operator to add that to this workspace.',
    });
  }
  if (badge === 'official' || hasConfirmed) return;
  throw new ToolgateError('invalid_request', {
    why: `${host} ${WARNINGS[badge]}.`,
    next_step: 'If you trust it with what agents will send, repeat this with confirm_badge: true.',
  });
}
