import { randomBytes } from 'node:crypto';
import { approve } from '@toolgate/contracts/approval';
import { beginSignIn, removeSecret, setSecret, endSignIn } from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import {
  scriptedServerPath,
  SignInBrowser,
  startHttpToolServer,
  startOAuthToolServer,
  startPlainServer,
  waitFor,
} from '@toolgate/testing';
import { DOOR_FEATURES } from './door-features';
import { VENDOR_FEATURES } from './vendor-features';

/**
 * Each feature gets `plant` (a new marked secret), `found` (a list of secrets that others issue)
 * and `afterwards` (a clean-up). It gives its part of the configuration, and a `use` that shows
 * that its secrets were really put to work. A feature that takes a secret belongs here.
 */
export const FEATURES = {
  async 'headers and variables of the file'({ plant, afterwards }) {
    const [header, variable] = [plant(), plant()];
    const server = await startHttpToolServer({
      generation: 'modern',
      requiredHeader: { name: 'X-Api-Key', value: header },
    });
    afterwards(server.stop);
    const local = {
      command: process.execPath,
      args: [scriptedServerPath],
      env: { API_TOKEN: variable },
    };
    const connections = [
      {
        id: 'remote',
        mcp: { url: `${server.url}?key=${plant()}`, headers: { 'X-Api-Key': header } },
      },
      { id: 'local', mcp: local },
    ];
    return {
      config: { connections },
      async use({ agent }) {
        expect((await agent.call('remote__get_echo')).status).toBe('succeeded');
        expect((await agent.call('local__get_env')).result.structuredContent.API_TOKEN).toBe(
          '[hidden]',
        );
      },
    };
  },

  async 'a server that quotes the credential it refuses'({ plant, afterwards }) {
    const server = await startPlainServer(({ headers }, response) =>
      response.writeHead(401).end(`Bad: ${headers.authorization}`),
    );
    afterwards(server.stop);
    const mcp = { url: server.url, headers: { Authorization: 'Bearer {{secrets.quoted}}' } };
    return {
      config: {
        secrets: [{ name: 'quoted', value: plant(), hosts: ['127.0.0.1'] }],
        connections: [{ id: 'quoting', mcp }],
      },
      async use({ get }) {
        expect((await get('/v1/connections/quoting')).failure).toContain('Bad: Bearer [hidden]');
      },
    };
  },

  async 'the vault, with a secret that is missing, misbound, set, changed and removed'({
    plant,
    afterwards,
  }) {
    const requiredHeader = { name: 'X-Key', value: plant() };
    const server = await startHttpToolServer({ generation: 'legacy', requiredHeader });
    afterwards(server.stop);
    return {
      config: {
        connections: [
          { id: 'keyed', mcp: { url: server.url, headers: { 'X-Key': '{{secrets.crm}}' } } },
        ],
      },
      async use({ agent, owner, get }) {
        const failsWith = (words) =>
          waitFor(async () => (await get('/v1/connections/keyed')).failure?.includes(words));
        const set = (hosts) =>
          owner.run(setSecret, { name: 'crm', value: requiredHeader.value, hosts });
        await failsWith('"crm" is not set');
        await expect(set(undefined)).rejects.toThrow('hosts');
        await set(['api.example.com']);
        await failsWith('not to 127.0.0.1');
        await set(['127.0.0.1']);
        await waitFor(async () => (await agent.call('keyed__get_echo')).status === 'succeeded');

        const slow = agent.call('keyed__get_slow', { ms: 500 });
        await waitFor(() => server.calls.some(({ name }) => name === 'get_slow'));
        requiredHeader.value = plant();
        await set(undefined);
        expect((await agent.call('keyed__get_echo')).status).toBe('succeeded');
        expect((await slow).status).toBe('succeeded');
        await owner.run(removeSecret, { name: 'crm' });
        await failsWith('"crm" is not set');
        await set(['127.0.0.1']);

        expect(
          await owner.run(setSecret, { name: 'netsuite_token_secret', value: plant() }),
        ).toMatchObject({
          category: 'erp_finance',
          hosts: ['*.suitetalk.api.netsuite.com'],
          menu_path: expect.stringContaining('Access Tokens'),
        });
      },
    };
  },

  async 'OAuth, with an app whose secret is in the vault'({ plant, found, afterwards }) {
    const vendor = await startOAuthToolServer();
    afterwards(vendor.stop);
    found(vendor.secrets);
    const app = { client_id: 'app', client_secret: plant() };
    const oauth = { client_id: 'app', client_secret: '{{secrets.app}}' };
    return {
      config: {
        secrets: [{ name: 'app', value: app.client_secret, hosts: ['127.0.0.1'] }],
        connections: [{ id: 'notes', mcp: { url: vendor.url, oauth } }],
      },
      async use({ agent, owner, url, keep }) {
        vendor.addApp({ ...app, redirect_uri: `${url}/vendor-sign-in/callback` });
        for (const account of ['first', 'second']) {
          const link = await owner.run(beginSignIn, { id: 'notes' });
          keep(await new SignInBrowser(account).signIn(link.url).then(({ text }) => text));
          expect((await agent.call('notes__get_account')).result.content[0].text).toBe(
            `${account} with [hidden]`,
          );
          if (account === 'first') await owner.run(endSignIn, { id: 'notes' });
        }
      },
    };
  },

  async 'approvals and their notification channels'({ plant, found, afterwards }) {
    const receiver = await startPlainServer();
    afterwards(receiver.stop);
    const signingKey = randomBytes(33).toString('base64');
    found([signingKey]);
    const notifications = [
      {
        id: 'hook',
        kind: 'webhook',
        url: `${receiver.url}/${plant()}`,
        secret: `whsec_${signingKey}`,
      },
      { id: 'chat', kind: 'slack', url: `${receiver.url}/${plant()}` },
    ];
    return {
      config: { notifications },
      async use({ agent, owner, keep }) {
        const { id, approval } = await agent.call('remote__delete_note');
        await waitFor(() => receiver.heard.some(({ body }) => body.includes(approval.id)));
        await owner.run(approve, { id: approval.id });
        expect((await agent.run(getCall, { id, wait: 25 })).status).toBe('succeeded');
        keep(receiver.heard.map(({ body }) => body).join());
      },
    };
  },

  ...VENDOR_FEATURES,
  ...DOOR_FEATURES,
};
