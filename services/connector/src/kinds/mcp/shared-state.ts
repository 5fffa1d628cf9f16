import { MINUTE_MS } from '@toolgate/contracts/common';
import type { ServiceContext } from '@toolgate/service';
import type { AdapterContext } from '../../adapter';
import { CommandHost } from './command/host';
import { SessionHistory } from './session/history';
import { SessionRoom } from './session/room';

const OPEN_SESSIONS = {
  name: 'toolgate_sessions',
  help: 'The sessions and processes that this connector keeps for callers.',
  labels: ['sort'],
};

/** What all of one connector's MCP connections share. */
export interface McpShared {
  commands: CommandHost;
  history: SessionHistory;
  rooms: Record<'http' | 'process', SessionRoom>;
}

export type McpContext = AdapterContext<McpShared>;

export async function prepareMcp(context: ServiceContext): Promise<McpShared> {
  const { idleMs, maxHttp, maxProcesses } = context.settings.sessions;
  const rooms = {
    http: new SessionRoom(context, { max: maxHttp, idleMs }),
    process: new SessionRoom(context, { max: maxProcesses, idleMs }),
  };
  for (const room of Object.values(rooms)) {
    context.every(Math.min(idleMs / 2, MINUTE_MS), () => room.endIdle());
  }
  context.metrics.gauge(OPEN_SESSIONS, () =>
    Object.entries(rooms).map(([sort, { size }]) => [size, sort]),
  );
  const commands = new CommandHost(context);
  return { commands, history: await SessionHistory.open(context.database), rooms };
}
