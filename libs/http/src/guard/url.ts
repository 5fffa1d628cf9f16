import { ToolgateError } from '@toolgate/contracts/errors';
import { bareHost, isAddress, isPublicAddress } from './address';

/** One label alone, or an ending that is reserved for local networks. */
const LOCAL_NAME = /^[^.]*$|\.(localhost|local|internal|home\.arpa)$/;

export function notPublic(host: string): ToolgateError {
  return new ToolgateError('invalid_request', {
    why: `${host} is not on the public internet.`,
    next_step: 'Give a public address, or have the operator put it in the configuration file.',
  });
}

export function notHttps(): ToolgateError {
  return new ToolgateError('invalid_request', {
    why: 'The address must start with https://.',
    next_step: 'Give an HTTPS address, or have the operator put it in the configuration file.',
  });
}

/** Refuses what is plainly not public. Where a name leads is checked each time that it is used. */
export function assertPublicHost(hostname: string): void {
  const host = bareHost(hostname);
  if (isAddress(host) ? !isPublicAddress(host) : LOCAL_NAME.test(host)) throw notPublic(hostname);
}

/** For an address typed through the API. Connect to it with `publicOnlyConnector`. */
export function assertPublicUrl(url: string | URL): void {
  const parsed = URL.canParse(String(url)) ? new URL(url) : undefined;
  if (parsed?.protocol !== 'https:') throw notHttps();
  if (parsed.username || parsed.password) {
    throw new ToolgateError('invalid_request', {
      why: 'The address holds a user name or password.',
      next_step: 'Leave them out of the address.',
    });
  }
  assertPublicHost(parsed.hostname);
}
