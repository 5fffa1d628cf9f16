import type { ReadModels } from '@toolgate/bus';
import {
  CONNECTIONS,
  isHeld,
  isOthers,
  personalName,
  sessionModeOf,
  TOOLS,
  type Connection,
  type ConnectionView,
} from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import type { Caller } from '@toolgate/contracts/primitives';
import { PEOPLE } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { Place } from '../adapter';

export function viewsOf(
  models: ReadModels,
  caller: Caller,
  connections: Connection[],
): ConnectionView[] {
  const { workspace } = caller;
  const now = Date.now();
  const views = new Map(
    connections.map((connection) => {
      const { worker_group, revision, reviewed, ...shown } = connection;
      const view: ConnectionView = { ...shown, tools: 0, held_tools: 0 };
      if (connection.kind === 'mcp') view.session = sessionModeOf(connection);
      if (!isPaused(connection, now)) view.paused_until = undefined;
      else if (view.status !== 'failed') view.status = 'paused';
      if (isOthers(connection, caller)) {
        const person = models.get(PEOPLE, workspace, connection.personal_to as string);
        view.name = personalName(connection, person);
        view.failure = undefined;
      }
      return [connection.id, view];
    }),
  );
  for (const tool of models.list(TOOLS, workspace).values()) {
    const view = views.get(tool.connection);
    if (view === undefined || !tool.offered) continue;
    view.tools += 1;
    if (isHeld(tool)) view.held_tools += 1;
  }
  return [...views.values()];
}

export function connectionAt(models: ReadModels, { workspace, id }: Place): Connection {
  return found(models.get(CONNECTIONS, workspace, id), `connection "${id}"`);
}

/** The connection with every change so far in place. */
export async function freshView(
  { models }: ServiceContext,
  caller: Caller,
  id: string,
): Promise<ConnectionView> {
  await models.confirm();
  return viewsOf(models, caller, [
    connectionAt(models, { workspace: caller.workspace, id }),
  ])[0] as ConnectionView;
}

export function isPaused({ paused_until }: Connection, now: number): boolean {
  return paused_until !== undefined && Date.parse(paused_until) > now;
}
