const STUB_RESOLVER = `
  import dns from 'node:dns';
  import { syncBuiltinESMExports } from 'node:module';
  dns.promises.lookup = async () => { throw Object.assign(new Error('offline'), { code: 'ENOTFOUND' }); };
  syncBuiltinESMExports();`;

/** No public name resolves in a Toolgate with this environment, so no vendor is ever contacted. */
export const OFFLINE = {
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(STUB_RESOLVER)}`,
};
