import type { ErpFileSetup } from '@toolgate/contracts/connector';
import { fixedUpstream, type Adapter } from '../../adapter';
import { describeVendor, statusOf, unlessBusy } from '../shared/vendor';
import { SapClient } from './client';
import { BUSINESS_PARTNERS, SERVICE_OF_SCENARIO, tenantUrl } from './tenant';
import { sapTools } from './tools';

/**
 * SAP answers 403 only to a right password, so that fails the check only if the scenario should
 * open the service.
 */
async function check(client: SapClient, scenario = ''): Promise<void> {
  const service = SERVICE_OF_SCENARIO.get(scenario.trim().toUpperCase());
  await client.entitySets(service ?? BUSINESS_PARTNERS).catch((error: unknown) => {
    if (statusOf(error) !== 403) return unlessBusy(error);
    if (service) throw new Error(`Give the user a communication arrangement for ${scenario}.`);
  });
}

export const sapAdapter: Adapter<ErpFileSetup> = {
  describe: ({ url }) => describeVendor('s4hana.cloud.sap', url),

  async open(setup, context) {
    const { credentials } = context;
    const url = setup.url ?? tenantUrl(await credentials.setting('sap_host'));
    const user = (await credentials.setting('sap_user'))?.trim();
    if (!user) throw new Error('Set "sap_user" in the vault to the communication user’s name.');
    const scenario = await credentials.setting('sap_scenario_id');
    const client = new SapClient(context, { url, user });
    return fixedUpstream(sapTools(client), () => check(client, scenario));
  },
};
