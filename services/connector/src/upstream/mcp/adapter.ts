import { basename } from 'node:path';
import { SECOND_MS, type McpSetup } from '@toolgate/contracts';
import type { Adapter, AdapterContext } from '../../adapter/adapter';
import { secretsAmong, type NamedValue } from '../../connection/recognise-secrets';
import { namesIn } from '../../vault/references';
import type { Upstream, UpstreamEvents } from '../upstream';
import { openMcp } from './open';
import { openPerAccount } from './per-account';
import { openCommand } from './stdio/open-command';

const URL_CONNECT_MS = 15 * SECOND_MS;

type Remote = Extract<McpSetup, { url: string }>;

function namedValues(mcp: McpSetup): NamedValue[] {
  if ('url' in mcp) return [...Object.entries(mcp.headers), ['url', mcp.url]];
  const flags = mcp.args.map((arg, index): NamedValue => {
    const [, flag, value] = /^(-[\w-]+)=(.*)$/s.exec(arg) ?? [];
    const before = mcp.args[index - 1] ?? '';
    return flag && value ? [flag, value] : [before.startsWith('-') ? before : '', arg];
  });
  return [...Object.entries(mcp.env), ...flags];
}

function openRemote({ url, headers, oauth }: Remote, context: AdapterContext): Promise<Upstream> {
  const { credentials, isFromFile, log, signal } = context;
  const mayChange = oauth !== undefined || Object.values(headers).flatMap(namesIn).length > 0;

  function openAs(account: string | undefined, events: UpstreamEvents): Promise<Upstream> {
    const lateHeaders = (): Promise<Record<string, string>> =>
      credentials.headersFor({ url, headers, signIn: true }, account);
    const target = {
      url,
      ...(mayChange ? { headers: {}, lateHeaders } : { headers }),
      unauthorized: (sent: Record<string, string>) => credentials.refused(account, sent),
      publicOnly: !isFromFile,
      connectTimeoutMs: URL_CONNECT_MS,
      hide: (text: string) => credentials.removerFor(account).fromText(text),
    };
    return openMcp({ ...target, secrets: [], signal }, events, log);
  }

  if (oauth?.sign_in !== 'each_member') return openAs(undefined, context.events);
  return Promise.resolve(openPerAccount(openAs, context));
}

export const mcpAdapter: Adapter<McpSetup> = {
  describe: (mcp) =>
    'url' in mcp
      ? { lane: 'shared', host: new URL(mcp.url).host }
      : { lane: 'stdio', host: basename(mcp.command) },
  urls: (mcp) => ('url' in mcp ? [mcp.url] : []),
  secrets: (mcp) => secretsAmong(namedValues(mcp)),
  signIn: (mcp) => ('url' in mcp && mcp.oauth ? { ...mcp.oauth, server: mcp.url } : undefined),
  open: (mcp, context) =>
    'url' in mcp ? openRemote(mcp, context) : openCommand(mcp, context, { events: context.events }),
};
