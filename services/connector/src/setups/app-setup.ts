import { appNamed, faultOfChoice, setupOfApp, type AppChoice } from '@toolgate/catalogue';
import { splitSetup, type Setups } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';

/** A connection's own set-up, or else the one that its app stands for. */
export function setupOf(fields: AppChoice & Setups): Setups | undefined {
  const fault = faultOfChoice(fields);
  if (fault !== undefined) throw new ToolgateError('invalid_request', { why: `${fault}.` });
  const app = appNamed(fields.app);
  return splitSetup(fields).setup ?? (app && setupOfApp(app, fields));
}
