import { basename } from 'node:path';
import { appAt } from '@toolgate/catalogue';
import type { McpSetup } from '@toolgate/contracts/connector';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import {
  namesIn,
  refusalIn,
  secretsAmong,
  type Adapter,
  type NamedValue,
  type Upstream,
} from '../../adapter';
import { openCommand, type Command } from './command/open-command';
import { openMcp } from './open';
import { SessionPool, type SessionOpening } from './session/pool';
import { prepareMcp, type McpContext, type McpShared } from './shared-state';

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

function openProcesses(mcp: Command, context: McpContext): Promise<Upstream> {
  if (context.sessionMode === 'shared')
    return openCommand(mcp, context, { events: context.events });
  return SessionPool.connect(context, {
    limiter: context.shared.limiters.process,
    open: ({ id, caller, events }) => openCommand(mcp, context, { events, profile: id, caller }),
  });
}

function openRemote({ url, headers, oauth }: Remote, context: McpContext): Promise<Upstream> {
  const { credentials, isFromFile, log, signal } = context;
  const mayChange = oauth !== undefined || Object.values(headers).flatMap(namesIn).length > 0;

  function connect({ account, events }: SessionOpening): Promise<Upstream> {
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
    return openMcp({ ...target, signal }, events, log);
  }

  /** A token that the server refuses is replaced, and the new one gets a try. */
  function open(opening: SessionOpening): Promise<Upstream> {
    return connect(opening).catch((error: unknown) => {
      if (oauth === undefined || refusalIn(error).httpStatus !== 401) throw error;
      return connect(opening);
    });
  }

  return SessionPool.connect(context, { limiter: context.shared.limiters.http, open });
}

export const mcpAdapter: Adapter<McpSetup, McpShared> = {
  describe(mcp) {
    if (!('url' in mcp)) return { worker_group: 'stdio', host: basename(mcp.command) };
    const app = appAt(mcp.url);
    return { worker_group: 'shared', host: new URL(mcp.url).host, badge: app?.badge, app: app?.id };
  },
  urls: (mcp) => ('url' in mcp ? [mcp.url] : []),
  secrets: (mcp) => secretsAmong(namedValues(mcp)),
  signIn: (mcp) => ('url' in mcp && mcp.oauth ? { ...mcp.oauth, server: mcp.url } : undefined),
  prepare: prepareMcp,
  open: (mcp, context) => ('url' in mcp ? openRemote(mcp, context) : openProcesses(mcp, context)),
};
