import {
  CONNECTIONS,
  SIGN_INS,
  signInId,
  TOOLS,
  type Connection,
  type Tool,
} from '@toolgate/contracts/connector';
import type { App } from '@toolgate/contracts/policy';
import { MINUTE_MS, SYSTEM } from '@toolgate/contracts/primitives';
import type { Change, Note, ServiceContext } from '@toolgate/service';
import type { Place } from '../adapter';
import { isPaused } from '../stored-connections/view';
import type { ToolDefinition } from '../tool/definition';
import { isSameList, storeTools } from '../tool/tool-list';

const PAUSE_MINUTES = 10;

/** Owners get no notice about a personal connection. */
function ifShared({ personal_to }: Connection, notice: Note['notice']): Note['notice'] {
  return personal_to === undefined ? notice : undefined;
}

/** Stores what one link learns of its server, unless the set-up has been replaced since. */
export class HealthLog {
  /** A connection's name helps to class its tools, and can change while the link stays. */
  private nameWhenListed?: string;

  constructor(
    private readonly context: ServiceContext,
    private readonly place: Place,
    private readonly revision: string,
  ) {}

  /** Whether the connection is on record as ready, with these very tools. */
  async isUpToDate(definitions: ToolDefinition[], app?: App): Promise<boolean> {
    const { models } = this.context;
    const { workspace, id } = this.place;
    await models.confirm();
    const connection = models.get(CONNECTIONS, workspace, id);
    if (connection?.status !== 'ready' || connection.name !== this.nameWhenListed) return false;
    const tools = [...models.list(TOOLS, workspace).values()];
    const ownTools = tools.filter(({ connection }) => connection === id);
    return isSameList(ownTools, definitions, app);
  }

  /** A server that keeps sessions moves to the `stdio` group, since a session lives in one replica. */
  async listed(tools: Tool[], keepsState = false): Promise<void> {
    let name: string | undefined;
    await this.update(async (change, connection) => {
      name = connection.name;
      await storeTools(change, this.place.workspace, connection, tools);
      const ready: Connection = {
        ...connection,
        worker_group: keepsState ? 'stdio' : connection.worker_group,
        status: 'ready',
        failure: undefined,
        reviewed: true,
      };
      const audit = connection.status === 'failed' && { action: 'connection.recovered' };
      await change.set(CONNECTIONS, this.place, ready, audit);
    });
    this.nameWhenListed = name;
  }

  async failed(failure: string): Promise<void> {
    const { workspace, id } = this.place;
    // A retry that fails in the same words needs no write.
    if (this.context.models.get(CONNECTIONS, workspace, id)?.failure === failure) return;
    await this.update(async (change, connection) => {
      const notice = ifShared(connection, {
        title: `The connection ${id} is down`,
        text: 'Its calls are refused while Toolgate keeps trying to reconnect.',
      });
      const audit = connection.status !== 'failed' && { action: 'connection.failed', notice };
      await change.set(
        CONNECTIONS,
        this.place,
        { ...connection, status: 'failed', failure },
        audit,
      );
    });
  }

  awaitsSignIn(): Promise<void> {
    return this.update(async (change, connection) => {
      const signIns = await change.list(
        SIGN_INS,
        this.place.workspace,
        signInId(connection.id, ''),
      );
      if ([...signIns.values()].some(({ status }) => status === 'active')) return;
      const waiting = { ...connection, status: 'awaiting_sign_in', failure: undefined } as const;
      await change.set(CONNECTIONS, this.place, waiting, false);
    });
  }

  pause(now: number): Promise<void> {
    return this.update(async (change, connection) => {
      if (isPaused(connection, now)) return;
      const until = new Date(now + PAUSE_MINUTES * MINUTE_MS).toISOString();
      const notice = ifShared(connection, {
        title: `The connection ${connection.id} is paused`,
        text: `Three calls in a row failed. It resumes in ${PAUSE_MINUTES} minutes, or when an owner or admin resumes it.`,
      });
      const paused = { ...connection, paused_until: until };
      await change.set(CONNECTIONS, this.place, paused, { action: 'connection.paused', notice });
    });
  }

  private async update(
    work: (change: Change, connection: Connection) => Promise<void>,
  ): Promise<void> {
    const { records, models } = this.context;
    await records.change(SYSTEM, async (change, session) => {
      const connection = await change.get(CONNECTIONS, this.place.workspace, this.place.id);
      if (connection?.revision === this.revision) await work(change, connection);
      // MongoDB journals even an empty commit, which would write to an idle disk for nothing.
      if (change.isEmpty) await session.abortTransaction();
    });
    await models.confirm();
  }
}
