import { generateKeyPairSync } from 'node:crypto';
import {
  MONID_KEY,
  SignInBrowser,
  startGitHub,
  startMonid,
  startNetSuite,
  startSap,
  usd,
  waitFor,
} from '@toolgate/testing';

const credentialsSeenBy = ({ requests }) =>
  requests.flatMap(({ authorization }) => authorization?.split(' ')[1] ?? []);

const succeeds = (agent, tool, args = {}) =>
  waitFor(async () => (await agent.call(tool, args)).status === 'succeeded');

/** The secrets of the vendors that Toolgate talks to by itself. See `FEATURES`. */
export const VENDOR_FEATURES = {
  async 'Monid’s key, which an endpoint quotes'({ plant, found, afterwards }) {
    const paid = { provider: 'acme', endpoint: '/quote' };
    const price = { type: 'PER_CALL', amount: usd(0.001) };
    const run = () => ({ micros: 1000, output: `paid with ${MONID_KEY}` });
    const vendor = await startMonid([{ ...paid, price, run }]);
    afterwards(() => vendor.close());
    found([MONID_KEY]);
    const endpoints = [{ id: 'quote', ...paid, agents: ['scout'], read_only: true }];
    return {
      config: {
        monid: { api_key: MONID_KEY, base_url: vendor.url, opening_credits_usd: 1, endpoints },
      },
      async use({ agent, owner }) {
        const statusWith = async (api_key) =>
          (await owner.run('monid.set-key', { api_key })).status;
        expect([await statusWith(plant()), await statusWith(MONID_KEY)]).toEqual([
          'failed',
          'ready',
        ]);
        const { result } = await agent.call('monid__quote');
        expect(JSON.stringify(result)).toContain('paid with [hidden]');
      },
    };
  },

  async 'GitHub’s OAuth app, App key and tokens'({ plant, found, afterwards }) {
    const { publicKey, privateKey } = generateKeyPairSync('rsa', {
      modulusLength: 2048,
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
    });
    found(privateKey.split('\n').slice(1, 3));
    const oauth = { client_id: 'oauth-app', client_secret: plant() };
    const app = { client_id: 'Iv1.app', private_key: privateKey };
    const vendor = await startGitHub({
      clientId: oauth.client_id,
      clientSecret: oauth.client_secret,
      app: { clientId: app.client_id, slug: 'gate', publicKey },
      installations: [{ login: 'acme' }],
      repositories: [{ full_name: 'acme/web', issues: [] }],
    });
    afterwards(vendor.stop);
    const reach = { organisations: ['acme'], server: { web_url: vendor.url, api_url: vendor.url } };
    const connections = [
      { id: 'hub', github: { ...reach, oauth } },
      { id: 'bot', github: { ...reach, app } },
    ];
    return {
      config: { connections },
      async use({ agent, owner, keep }) {
        const link = await owner.run('connections.sign-in', { id: 'hub' });
        keep((await new SignInBrowser('ada').signIn(link.url)).text);
        for (const { id } of connections) {
          await succeeds(agent, `${id}__list_issues`, { repository: 'acme/web' });
        }
        found(credentialsSeenBy(vendor));
      },
    };
  },

  async 'NetSuite’s and SAP’s credentials'({ plant, found, afterwards }) {
    const vault = {
      netsuite_account_id: '1234567',
      netsuite_consumer_key: plant(),
      netsuite_consumer_secret: plant(),
      netsuite_token_id: plant(),
      netsuite_token_secret: plant(),
      sap_user: 'COMMUNICATOR',
      sap_password: plant(),
      sap_scenario_id: 'SAP_COM_0109',
    };
    const netSuite = await startNetSuite({
      realm: vault.netsuite_account_id,
      consumerKey: vault.netsuite_consumer_key,
      consumerSecret: vault.netsuite_consumer_secret,
      tokenId: vault.netsuite_token_id,
      tokenSecret: vault.netsuite_token_secret,
      records: { customer: [{ id: '1', name: vault.netsuite_token_id }] },
    });
    const service = '/sap/opu/odata/sap/API_SALES_ORDER_SRV';
    const sap = await startSap({
      user: vault.sap_user,
      password: vault.sap_password,
      services: { [service]: { entitySets: { [vault.sap_password]: [] } } },
      pageSize: 10,
    });
    afterwards(netSuite.stop);
    afterwards(sap.stop);
    const connections = [
      { id: 'ns', netsuite: { url: netSuite.url } },
      { id: 'sap', sap: { url: sap.url } },
    ];
    return {
      config: { connections },
      async use({ agent, owner }) {
        for (const [name, value] of Object.entries(vault)) {
          await owner.run('secrets.set', { name, value, hosts: ['127.0.0.1'] });
        }
        await succeeds(agent, 'ns__get_record', { type: 'customer', id: '1' });
        await succeeds(agent, 'sap__list_entity_sets', { service });
        found(credentialsSeenBy(sap));
      },
    };
  },
};
