import { getJira, setJiraReach, type JiraFileSetup } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import {
  fixedUpstream,
  type Adapter,
  type SignInPlan,
  type StoredConnections,
} from '../../adapter';
import { changeReach } from '../shared/reach';
import { describeVendor, unlessBusy } from '../shared/vendor';
import { hostOfSite, JiraClient } from './client';
import { readTools } from './read-tools';
import { writeTools } from './write-tools';

const ATLASSIAN = { auth_url: 'https://auth.atlassian.com', api_url: 'https://api.atlassian.com' };
const SCOPES = ['read:jira-work', 'write:jira-work', 'read:me'];

function signIn({ oauth, server = ATLASSIAN }: JiraFileSetup): SignInPlan {
  return {
    ...oauth,
    // Without it there is no refresh token, and the sign-in ends within the hour.
    scopes: [...new Set([...(oauth.scopes ?? SCOPES), 'offline_access'])],
    server: {
      authorization: new URL('/authorize', server.auth_url).href,
      token: new URL('/oauth/token', server.auth_url).href,
      parameters: { audience: 'api.atlassian.com', prompt: 'consent' },
      takesJson: true,
    },
    async nameAccount({ accessToken, http }) {
      const headers = { authorization: `Bearer ${accessToken}` };
      const reply = await http({ url: server.api_url }).request({ path: '/me', headers });
      return reply.json<{ name: string }>().name;
    },
  };
}

function serveJira(context: ServiceContext, stored: StoredConnections): void {
  const { records, serve } = context;

  serve(getJira, async ({ id }, { workspace }) => {
    const { jira } = await stored.readSetup(records, { workspace, id });
    const { site, projects } = found(jira, `Jira connection "${id}"`);
    return { site, projects };
  });

  serve(setJiraReach, async ({ id, projects }, caller) => {
    const changed = await changeReach(context, stored, { caller, id }, (setup) => {
      const jira = found(setup.jira, `Jira connection "${id}"`);
      const sides = { before: { projects: jira.projects }, after: { projects } };
      return { setup: { ...setup, jira: { ...jira, projects } }, ...sides };
    });
    return { site: changed.setup.jira.site, projects };
  });
}

export const jiraAdapter: Adapter<JiraFileSetup> = {
  describe: ({ site, server }) => describeVendor(hostOfSite(site), server?.api_url),
  secrets: ({ oauth }) => [oauth.client_secret],
  signIn,
  start: serveJira,

  async open(setup, { http }) {
    const { api_url: url } = setup.server ?? ATLASSIAN;
    const headers = { accept: 'application/json' };
    const client = new JiraClient(http({ url, headers, signIn: true, noRedirects: true }), setup);
    // One member who chose the wrong site must not take the connection down for the others.
    const isShared = setup.oauth.sign_in === 'shared';
    const check = async (): Promise<unknown> => isShared && client.findSite().catch(unlessBusy);
    return fixedUpstream([...readTools(client), ...writeTools(client)], check);
  },
};
