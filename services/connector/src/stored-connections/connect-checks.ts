import { appNamed, type AppChoice } from '@toolgate/catalogue';
import type { Setups } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { findLock } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { assertPublicUrl } from '@toolgate/http';
import type { ServiceContext } from '@toolgate/service';
import type { StoredSetup } from '../adapter';
import { setupOf, type SetupStore } from '../setups/setup-store';

const WARNINGS = {
  third_party: 'is run by a third party, through which your data would pass',
  not_verified: 'is not in Toolgate’s catalogue, so nothing is known of who runs it',
};

/** The set-up in a request, if it holds one. Refuses one that is plainly not public. */
export function setupInRequest(
  setups: SetupStore,
  request: AppChoice & Setups,
): StoredSetup | undefined {
  const given = setupOf(request);
  if (given === undefined) return undefined;
  const setup = { ...given, isFromFile: false, app: request.app };
  const { adapter, fields } = setups.kindOf(setup);
  for (const url of adapter.urls?.(fields) ?? []) assertPublicUrl(url);
  return setup;
}

/** Another key or sign-in for the same server. Its address may say more, such as `read_only=true`. */
export function withSignIn(
  setups: SetupStore,
  { mcp: stored }: StoredSetup,
  choice: AppChoice,
): StoredSetup | undefined {
  const mcp = setupOf(choice)?.mcp;
  if (!mcp || !('url' in mcp) || !stored || !('url' in stored)) {
    const why = 'This connection has a set-up of its own. Give the whole of it again.';
    throw new ToolgateError('invalid_request', { why });
  }
  const others = Object.entries(stored.headers).filter(([name]) => !/^authorization$/i.test(name));
  const headers = { ...Object.fromEntries(others), ...mcp.headers };
  return setupInRequest(setups, { app: choice.app, mcp: { ...mcp, url: stored.url, headers } });
}

/** Refuses a connection that the plan lacks, or whose badge the caller has not confirmed. */
export async function assertMayConnect(
  { ask }: ServiceContext,
  setups: SetupStore,
  caller: Caller,
  setup: StoredSetup,
  hasConfirmed: boolean | undefined,
): Promise<void> {
  const { app: id, badge, host } = setups.identify(setup);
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
