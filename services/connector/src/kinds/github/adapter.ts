import { picksAreApproved, type GitHubFileSetup } from '@toolgate/contracts/connector';
import { fixedUpstream, type Adapter, type SignInPlan } from '../../adapter';
import { describeVendor, unlessBusy } from '../shared/vendor';
import { apiUrl, succeeded, webUrl } from './api';
import { GitHubClient } from './client';
import { findTools } from './find-tools';
import { issueTools } from './issue-tools';
import { serveGitHub, type GitHubUpstream } from './operations';

/** Left out, the picked repositories stay, since without any every repository is open. */
function keepPicks(setup: GitHubFileSetup, replaced: GitHubFileSetup): GitHubFileSetup {
  if (setup.repositories !== undefined) return setup;
  const repositories = replaced.repositories?.filter((picked) =>
    picksAreApproved({ ...setup, repositories: [picked] }),
  );
  return { ...setup, repositories };
}

function gitHubSignIn(setup: GitHubFileSetup): SignInPlan | undefined {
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

    /** Only this token: ending the grant would sign the person out of other connections too. */
    async revoke({ accessToken, clientId, clientSecret, http }) {
      const url = apiUrl(setup, `/applications/${encodeURIComponent(clientId)}/token`);
      const basic = Buffer.from(`${clientId}:${clientSecret}`).toString('base64');
      const headers = { authorization: `Basic ${basic}` };
      const json = { access_token: accessToken };
      succeeded(await http({ url }).send({ method: 'DELETE', headers, json }));
    },
  };
}

export const gitHubAdapter: Adapter<GitHubFileSetup> = {
  describe: ({ server }) => describeVendor('api.github.com', server?.api_url),
  secrets: ({ oauth, app }) => [oauth?.client_secret ?? [], app?.private_key ?? []].flat(),
  signIn: gitHubSignIn,
  inherit: keepPicks,
  start: serveGitHub,

  async open(setup, context): Promise<GitHubUpstream> {
    const client = new GitHubClient(setup, context);
    const tools = [...findTools(client), ...issueTools(client)];
    const check = async (): Promise<unknown> => client.app?.installUrl().catch(unlessBusy);
    return { ...fixedUpstream(tools, check), client };
  },
};
