import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { AdapterContext } from '../../adapter';
import { CommandHost } from './command/host';
import { openHistory, type NoteOpening } from './session/history';
import { SessionLimiter } from './session/limiter';

const OPEN_SESSIONS = {
  name: 'toolgate_sessions',
  help: 'The sessions and processes that this connector keeps for callers.',
  labels: ['sort'],
};

/** What all of one connector's MCP connections share. */
export interface McpShared {
  commands: CommandHost;
  noteOpening: NoteOpening;
  limiters: Record<'http' | 'process', SessionLimiter>;
}

export type McpContext = AdapterContext<McpShared>;

export async function prepareMcp(context: ServiceContext): Promise<McpShared> {
  const { idleMs, maxHttp, maxProcesses } = context.settings.sessions;
  const limiters = {
    http: new SessionLimiter(context, { max: maxHttp, idleMs }),
    process: new SessionLimiter(context, { max: maxProcesses, idleMs }),
  };
  for (const limiter of Object.values(limiters)) {
    context.every(Math.min(idleMs / 2, MINUTE_MS), () => limiter.endIdle());
  }
  context.metrics.gauge(OPEN_SESSIONS, () =>
    Object.entries(limiters).map(([sort, { size }]) => [size, sort]),
  );
  const commands = new CommandHost(context);
  return { commands, noteOpening: await openHistory(context.database), limiters };
}
