import type { LookupAddress, LookupOptions } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { bareHost, isPublicAddress } from './address';
import { assertPublicHost, notPublic } from './url';

export type Resolver = (hostname: string, options: LookupOptions) => Promise<LookupAddress[]>;

const systemResolver: Resolver = (hostname, options) => lookup(hostname, { ...options, all: true });

/** A host's addresses, if every one is public. Connect to these, and never look the name up again. */
export async function resolvePublic(
  hostname: string,
  resolve: Resolver = systemResolver,
  options: LookupOptions = {},
): Promise<[LookupAddress, ...LookupAddress[]]> {
  assertPublicHost(hostname);
  // A final dot stays, since it keeps the resolver from trying its search domains.
  const name = hostname.startsWith('[') ? bareHost(hostname) : hostname;
  const [first, ...others] = await resolve(name, options);
  if (!first || ![first, ...others].every(({ address }) => isPublicAddress(address))) {
    throw notPublic(hostname);
  }
  return [first, ...others];
}

/** A `lookup` for `net.connect`. Node calls none for an IP address: use `assertPublicHost` too. */
export function publicLookup(resolve?: Resolver): LookupFunction {
  return (hostname, options, callback) => {
    resolvePublic(hostname, resolve, options).then(
      (addresses) => {
        if (options.all) callback(null, addresses);
        else callback(null, addresses[0].address, addresses[0].family);
      },
      (error: NodeJS.ErrnoException) => callback(error, []),
    );
  };
}
