import type { MetaCheck } from '@toolgate/contracts/connector';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import { HttpClient } from '../adapter';
import type { SetupStore } from '../setups/setup-store';
import { connectionAt } from '../stored-connections/view';
import { META_SERVER, PIPEBOARD_SERVER } from './amount/ad-servers';
import { lookUpWith, type LookUpScope } from './look-up';
import { readGraph, type Finding, type GraphView } from './meta-graph';

const SERVERS = new Map([
  ['meta_ads', META_SERVER],
  ['pipeboard', PIPEBOARD_SERVER],
]);

/** Sends the token to Meta's Graph API only for the Meta Ads app, whose token Meta itself issued. */
async function askMeta(
  { records, settings }: ServiceContext,
  setups: SetupStore,
  { link, connection, account, deadline }: LookUpScope,
): Promise<GraphView | undefined> {
  const { place, credentials } = link;
  const { mcp, isFromFile } = await setups.read(records, place);
  const isMetas = connection.app === 'meta_ads' && (connection.badge === 'official' || isFromFile);
  if (!isMetas || !credentials || !mcp || !('url' in mcp)) return undefined;

  const url = settings.metaGraphUrl;
  const authorization = Object.entries(mcp.headers).filter(([name]) =>
    /^authorization$/i.test(name),
  );
  const options = { url, headers: Object.fromEntries(authorization), signIn: true };
  const http = new HttpClient(options, { publicOnly: false }, credentials);
  return readGraph({ http, url, scope: { account, deadline } }).finally(() => http.close());
}

function judgeAccounts(accounts: MetaCheck['accounts']): Finding {
  const usable = accounts.filter((account) => account.usable).length;
  const text =
    accounts.length > 0
      ? `Ad accounts that it can use: ${usable} of ${accounts.length}.`
      : 'It can read no ad account. Give the user one, and see that no hold, block or limit stops the tool that lists them.';
  return { check: 'accounts', ok: usable > 0, text };
}

export async function checkMeta(
  context: ServiceContext,
  setups: SetupStore,
  scope: LookUpScope,
): Promise<MetaCheck> {
  const { link } = scope;
  const server = SERVERS.get(scope.connection.app ?? '');
  if (server === undefined) {
    throw new ToolgateError('invalid_request', { why: 'This is not a connection to Meta Ads.' });
  }
  await link.sync();
  const graph = await askMeta(context, setups, scope);
  const findings = graph?.findings ?? [];
  const accounts = new Map(graph?.accounts.map((account) => [account.id, account]));

  if (link.upstream === undefined) {
    const { failure = 'Sign in first.' } = connectionAt(context.models, link.place);
    findings.push({ check: 'server', ok: false, text: failure });
  } else {
    findings.push({ check: 'server', ok: true, text: 'The MCP server accepts the sign-in.' });
    const served = await server.accounts(lookUpWith(context, scope));
    for (const { isUsable: usable, ...account } of served.accounts) {
      accounts.set(account.id, { ...accounts.get(account.id), ...account, usable });
    }
    findings.push(judgeAccounts([...accounts.values()]));
  }
  return {
    ok: findings.every(({ ok }) => ok),
    findings,
    permissions: graph?.permissions ?? [],
    accounts: [...accounts.values()],
  };
}
