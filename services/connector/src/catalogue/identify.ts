import {
  appAt,
  appNamed,
  appOfKind,
  faultOfChoice,
  setupOfApp,
  type AppChoice,
} from '@toolgate/catalogue';
import { splitSetup, type Connection, type Setups } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import { describeAddress, type Address } from '../connection/address';

/** A connection's own set-up, or else the one that its app stands for. */
export function setupOf(fields: AppChoice & Setups): Setups | undefined {
  const fault = faultOfChoice(fields);
  if (fault !== undefined) throw new ToolgateError('invalid_request', { why: `${fault}.` });
  const app = appNamed(fields.app);
  return splitSetup(fields).setup ?? (app && setupOfApp(app, fields));
}

/**
 * What may be shown of an address, with the app that it is. A claimed app counts only where the
 * catalogue knows no better, and never earns a badge.
 */
export function identify(
  address: Address,
): ReturnType<typeof describeAddress> & Pick<Connection, 'app'> {
  const described = describeAddress(address);
  const listed = address.mcp && 'url' in address.mcp ? appAt(address.mcp.url) : undefined;
  const app = listed ?? appOfKind(described.kind) ?? appNamed(address.app);
  return { ...described, badge: listed?.badge ?? described.badge, app: app?.id };
}
