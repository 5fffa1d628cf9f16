import { HOUR_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { serveConnectedApps } from './connected-apps';
import { Directory } from './directory';
import { Passwords } from './passwords';
import { serveLinks } from './serve-links';
import { serveSsoFlow } from './sso-flow';
import { SsoSettings } from './sso-settings';
import { sweep } from './upkeep';

/** Serves every way of signing in. The settings that it returns are also the file's to set. */
export async function startSignIn(context: ServiceContext): Promise<SsoSettings> {
  const sealer = await context.openSealer();
  const directory = new Directory(context);
  const sso = new SsoSettings(context, sealer);
  sso.serve();
  new Passwords(context, directory).serve();
  serveLinks(context, directory);
  serveSsoFlow(context, { sealer, sso, directory });
  serveConnectedApps(context);
  context.every(HOUR_MS, () => sweep(context.records, Date.now()));
  return sso;
}
