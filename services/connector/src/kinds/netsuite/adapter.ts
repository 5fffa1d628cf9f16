import type { ErpFileSetup } from '@toolgate/contracts/connector';
import { fixedUpstream, type Adapter } from '../../adapter';
import { describeVendor, statusOf, unlessBusy } from '../shared/vendor';
import { NETSUITE_DOMAIN, netSuiteAccount } from './account';
import { NetSuiteClient } from './client';
import { netSuiteTools } from './tools';

/** A role that may not run queries gets a 400 or 403 once signed in, and can still read records. */
async function check(client: NetSuiteClient): Promise<void> {
  await client.query('SELECT 1 FROM dual', { limit: 1 }).catch((error: unknown) => {
    if (statusOf(error) !== 400 && statusOf(error) !== 403) unlessBusy(error);
  });
}

export const netSuiteAdapter: Adapter<ErpFileSetup> = {
  describe: ({ url }) => describeVendor(NETSUITE_DOMAIN, url),

  async open(setup, { credentials, http }) {
    const account = netSuiteAccount(await credentials.setting('netsuite_account_id'));
    const url = setup.url ?? account.url;
    const pool = http({ url, noRedirects: true });
    const client = new NetSuiteClient(pool, credentials, { ...account, url });
    return fixedUpstream(netSuiteTools(client), () => check(client));
  },
};
