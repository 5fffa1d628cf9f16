import type { ErpFileSetup } from '@toolgate/contracts/connector';
import { fixedUpstream, type Adapter } from '../../adapter';
import { describeVendor, statusOf, unlessBusy } from '../vendor';
import { SapClient } from './client';
import { BUSINESS_PARTNERS, SERVICE_OF_SCENARIO, tenantUrl } from './tenant';
import { sapTools } from './tools';

/** A 403 shows a right password. It is a fault only if the scenario should open that service. */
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
