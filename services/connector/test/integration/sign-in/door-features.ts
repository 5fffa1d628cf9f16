import { createHmac, randomBytes } from 'node:crypto';
import { webhookPath } from '@toolgate/contracts/trigger';
import { SignInBrowser, startPlainServer, waitFor } from '@toolgate/testing';

/** An OpenID provider that lets anybody in, and then refuses the client with a quote of its secret. */
async function startQuotingProvider(secret: string) {
  const provider = await startPlainServer(({ path }, response) => {
    const { pathname, searchParams: query } = new URL(path as string, provider.url);
    const json = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (pathname === '/authorize') {
      const location = `${query.get('redirect_uri')}?code=1&state=${query.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === '/token') {
      return json(400, { error: 'invalid_client', error_description: `Bad: ${secret}` });
    }
    return json(200, {
      issuer: provider.url,
      authorization_endpoint: `${provider.url}/authorize`,
      token_endpoint: `${provider.url}/token`,
    });
  });
  return provider;
}

/** The secrets by which people and senders get in. See `FEATURES`. */
export const DOOR_FEATURES = {
  async 'a trigger’s two secrets, and its runtime’s address'({ plant, found, afterwards }) {
    const runtime = await startPlainServer();
    afterwards(runtime.stop);
    const [secret, signingKey] = [plant(), randomBytes(33).toString('base64')];
    found([signingKey]);
    const trigger = {
      id: 'pushes',
      agent: 'scout',
      webhook: { scheme: 'github', secret },
      deliver_to: { url: `${runtime.url}/${plant()}`, secret: `whsec_${signingKey}` },
    };
    return {
      config: { triggers: [trigger] },
      async use({ fetch, get, keep }) {
        async function post(key) {
          const signature = createHmac('sha256', key).update('{}').digest('hex');
          const headers = { 'x-hub-signature-256': `sha256=${signature}` };
          return keep(await fetch(webhookPath('acme', 'pushes'), { body: '{}', headers })).status;
        }
        expect([await post('another key'), await post(secret)]).toEqual([401, 200]);
        keep(String((await waitFor(() => runtime.heard[0])).body));
        for (const part of ['', '/review', '/events']) await get(`/v1/triggers/pushes${part}`);
      },
    };
  },

  'passwords, their links and session cookies'({ plant, found }) {
    return {
      config: {},
      async use({ fetch, keep, url, token }) {
        const [email, first, second] = ['owner@example.com', plant(), plant()];
        const invitation = await fetch('/v1/people/owner/invitation', { token, body: {} });
        const link_token = new URL(invitation.body.url).hash.slice(1);
        const headers = { origin: url, cookie: '' };
        async function post(path, body) {
          const reply = await fetch(path, { body, headers });
          const [, cookie, value] = /^([^=]+=([^;]+))/.exec(reply.headers.get('set-cookie')) ?? [];
          if (cookie) {
            headers.cookie = cookie;
            found([value]);
          }
          keep(reply.text);
          return reply.status;
        }
        found([link_token]);
        expect(await post('/v1/password', { link_token, password: first })).toBe(200);
        const change = { current_password: first, password: second };
        expect(await post('/v1/me/password', change)).toBe(200);
        expect(await post('/v1/session', { email, password: first })).toBe(401);
        expect(await post('/v1/session', { email, password: second })).toBe(200);
        expect(keep(await fetch('/v1/me', { headers })).body.id).toBe('owner');
      },
    };
  },

  async 'the client secret of single sign-on, which its provider quotes'({ plant, afterwards }) {
    const client_secret = plant();
    const provider = await startQuotingProvider(client_secret);
    afterwards(provider.stop);
    return {
      config: { sso: { issuer: provider.url, client_id: 'toolgate', client_secret } },
      async use({ url, keep }) {
        keep((await new SignInBrowser().visit(`${url}/sso/acme`)).text);
        const { headers, body } = provider.heard.find(({ path }) => path === '/token');
        const basic = Buffer.from(headers.authorization?.split(' ')[1] ?? '', 'base64');
        expect(decodeURIComponent(`${basic} ${body}`)).toContain(client_secret);
      },
    };
  },
};
