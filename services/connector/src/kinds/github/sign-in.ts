import type { GitHubFileSetup } from '@toolgate/contracts/connector';
import type { SignInPlan } from '../../adapter';
import { apiUrl, succeeded, webUrl } from './api';

export function gitHubSignIn(setup: GitHubFileSetup): SignInPlan | undefined {
  if (!setup.oauth) return undefined;
  return {
    scopes: ['repo', 'read:org'],
    ...setup.oauth,
    server: {
      authorization: webUrl(setup, '/login/oauth/authorize'),
      token: webUrl(setup, '/login/oauth/access_token'),
    },

    async nameAccount({ accessToken, http }) {
      const headers = { authorization: `Bearer ${accessToken}` };
      const reply = await http({ url: apiUrl(setup, '/user') }).send({ headers });
      return succeeded(reply).json<{ login: string }>().login;
    },

    /**
     * Revokes only this token. Ending the whole grant would sign the person out of other
     * connections too.
     */
    async revoke({ accessToken, clientId, clientSecret, http }) {
      const url = apiUrl(setup, `/applications/${encodeURIComponent(clientId)}/token`);
      const basic = Buffer.from(`${clientId}:${clientSecret}`).toString('base64');
      const headers = { authorization: `Basic ${basic}` };
      const json = { access_token: accessToken };
      succeeded(await http({ url }).send({ method: 'DELETE', headers, json }));
    },
  };
}
