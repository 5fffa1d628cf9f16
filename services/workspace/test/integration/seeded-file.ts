import type { ConfigInput } from '@toolgate/contracts/config';
import {
  MONID_KEY,
  startGitHub,
  startHttpToolServer,
  startJira,
  startMonid,
  startPlainServer,
  usd,
} from '@toolgate/testing';
import type { Company } from './company';

export const SIGNING_SECRET = `whsec_${'A'.repeat(32)}`;
export const PAID = { provider: 'acme', endpoint: '/reviews' };

const OAUTH = { client_id: 'app', client_secret: 'the secret of the app' };
const APP = { clientId: OAUTH.client_id, clientSecret: OAUTH.client_secret };

/** Everything outside that one company talks to, on loopback. */
export async function startOutside(canary: string) {
  const price = { type: 'PER_CALL', amount: usd(0.001) };
  const run = () => ({ micros: 1000, output: canary });
  const [server, webhook, monid, github, jira] = await Promise.all([
    startHttpToolServer({ generation: 'modern' }),
    startPlainServer(),
    startMonid([{ ...PAID, price, run }]),
    startGitHub({ ...APP, repositories: [{ full_name: `acme/${canary}`, issues: [] }] }),
    startJira({
      ...APP,
      sites: [{ id: canary, url: `https://${canary}.atlassian.net` }],
      issues: [],
    }),
  ]);
  server.setTools([{ name: 'get_motto', description: canary, inputSchema: { type: 'object' } }]);
  const stop = () =>
    Promise.all([server.stop(), webhook.stop(), monid.close(), github.stop(), jira.stop()]);
  return { server, webhook, monid, github, jira, stop };
}

export type Outside = Awaited<ReturnType<typeof startOutside>>;

/** Some of everything: under an id that every company has, under its own, and under its canary. */
export function fileOf(
  company: Company,
  { canary, own }: Record<'canary' | 'own', string>,
  { server, webhook, monid, github, jira }: Outside,
): Partial<ConfigInput> {
  const named = <Entry extends object>(entry: Entry) => ({ name: canary, ...entry });
  const each = <Entry extends object>(common: string, entry: Entry) =>
    [common, own, canary].map((id) => named({ id, ...entry }));
  const both = <Entry extends object>(common: string, entry: Entry) =>
    [common, `${own}-${common}`].map((id) => named({ id, ...entry }));
  // Under higher limits, policy takes permits ahead and hands them back in its own time.
  const limits = { per_minute: 1000, per_day: 1000 };
  const step = (tool: string) => ({ id: 'only', tool, arguments: { text: canary } });

  return {
    workspace: named({ id: company.id }),
    people: [...company.people.map(named), ...each('spare', {})],
    agents: [
      named({ ...company.scout, acts_for: ['chief'] }),
      { id: `${canary}-caller`, key: company.secret('caller') },
      ...each('spare', {}),
    ],
    teams: each('crew', {}),
    connections: [
      ...each('notes', { mcp: { url: server.url }, limits, tools: { '*': {} } }),
      ...both('library', { knowledge_base: {} }),
      ...both('hub', {
        github: {
          organisations: ['acme'],
          oauth: OAUTH,
          server: { web_url: github.url, api_url: github.url },
        },
      }),
      ...both('board', {
        jira: {
          site: `${canary}.atlassian.net`,
          projects: ['OPS'],
          oauth: OAUTH,
          server: { auth_url: jira.url, api_url: jira.url },
        },
      }),
    ],
    secrets: ['crm', own, canary].map((name) => ({
      name: name.replace('-', '_'),
      value: canary,
      hosts: ['127.0.0.1'],
    })),
    monid: {
      api_key: MONID_KEY,
      base_url: monid.url,
      opening_credits_usd: 1,
      limits,
      endpoints: ['reviews', own, canary].map((id) => ({
        id,
        ...PAID,
        agents: ['scout'],
        read_only: true,
      })),
    },
    workflows: [
      ...each('flow', { agent: 'scout', steps: [step('notes__get_echo')] }),
      { id: `${canary}-waits`, agent: 'scout', steps: [step(`${canary}__save_note`)] },
    ],
    triggers: each('hook', {
      agent: 'scout',
      workflow: canary,
      webhook: { scheme: 'github' as const, secret: SIGNING_SECRET },
    }),
    notifications: ['chat', own, canary].map((id) => ({
      id,
      kind: 'webhook',
      url: webhook.url,
      secret: SIGNING_SECRET,
    })),
    sso: named({ issuer: webhook.url, ...OAUTH }),
  };
}
