import { buildConnector } from 'undici';
import { publicLookup, type Resolver } from './lookup';
import { assertPublicHost, notHttps } from './url';

interface PublicConnectorOptions {
  /** For connecting, in milliseconds. Ten seconds by default. */
  timeout?: number;
  resolve?: Resolver;
}

/**
 * An undici `connect` that reaches public HTTPS servers only. Each socket goes to the very addresses
 * that were checked for it, so neither a redirect nor a name that changes gets round the check.
 */
export function publicOnlyConnector({
  timeout,
  resolve,
}: PublicConnectorOptions = {}): buildConnector.connector {
  const connect = buildConnector({ timeout, lookup: publicLookup(resolve) });
  return (target, callback) => {
    try {
      if (target.protocol !== 'https:') throw notHttps();
      assertPublicHost(target.hostname);
    } catch (error) {
      return queueMicrotask(() => callback(error as Error, null));
    }
    return connect(target, callback);
  };
}
