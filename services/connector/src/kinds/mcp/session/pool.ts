import { SECOND_MS } from '@toolgate/contracts/primitives';
import { sha256 } from '@toolgate/service';
import {
  answerWithin,
  type Reservation,
  type SessionUser,
  type ToolDefinition,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
  type UpstreamEvents,
} from '../../../adapter';
import type { McpContext } from '../shared-state';
import type { SessionLimiter } from './limiter';
import { Session } from './session';

/** Keeps a process that dies right after each listing from being started in a tight loop. */
const RELIST_PAUSE_MS = SECOND_MS;

export interface SessionOpening extends SessionUser {
  /** The same for each of one user's sessions, and fit for a file's name. */
  id: string;
  events: UpstreamEvents;
}

interface PoolOptions {
  limiter: SessionLimiter;
  open(opening: SessionOpening): Promise<Upstream>;
}

const keyOf = ({ account, caller }: SessionUser): string =>
  `${account ?? ''} ${caller?.name ?? ''}`;

/**
 * One server's sessions: one for each account, and for each caller too if the server keeps state.
 * Tools are listed in a session without a caller, so no caller's state can show in them.
 */
export class SessionPool implements Upstream {
  /** Unknown until the first session is open. */
  keepsState?: boolean;
  /** The newest session of each user. */
  private readonly current = new Map<string, Session>();
  /** Those that take no new calls and have not ended yet, each with its user's key. */
  private readonly retired = new Map<Session, string>();
  private isClosed = false;

  private constructor(
    private readonly context: McpContext,
    private readonly options: PoolOptions,
  ) {}

  /** Opens the session in which tools are listed, which shows whether the server keeps state. */
  static async connect(context: McpContext, options: PoolOptions): Promise<Upstream> {
    const pool = new SessionPool(context, options);
    await pool.sessionOf(pool.lister).opened;
    return pool;
  }

  async listTools(): Promise<ToolDefinition[]> {
    const session = this.sessionOf(this.lister);
    const reservation = session.reserve();
    try {
      return await (await session.opened).listTools();
    } finally {
      reservation.release();
    }
  }

  reserve({ account, caller }: SessionUser): Reservation {
    const isApart = this.keepsState && this.context.sessionMode === 'per_caller';
    return this.sessionOf({ account, caller: isApart ? caller : undefined }).reserve();
  }

  /** For Toolgate's own reads, which have no caller. */
  call(call: UpstreamCall): Promise<UpstreamAnswer> {
    return answerWithin(call, async ({ deadline = 0 }) => {
      const reservation = this.reserve({ account: call.account });
      try {
        await reservation.opening;
        return await reservation.call({ ...call, timeoutMs: deadline - Date.now() });
      } finally {
        reservation.release();
      }
    });
  }

  cancel(callId: string): void {
    for (const session of this.all) if (!session.isIdle) session.upstream?.cancel?.(callId);
  }

  accountChanged(account: string): void {
    for (const session of this.all) if (session.plan.account === account) void session.retire();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.all.map((session) => session.close()));
  }

  private get all(): Session[] {
    return [...this.current.values(), ...this.retired.keys()];
  }

  private get lister(): SessionUser {
    const { tokens } = this.context.credentials;
    return { account: tokens?.of(tokens.defaultAccount()) };
  }

  private sessionOf(user: SessionUser): Session {
    const key = keyOf(user);
    let session = this.current.get(key);
    if (session === undefined) {
      session = new Session({
        ...user,
        place: this.context.place,
        open: (opening) => this.open(opening, key),
        onRetired: (ending) => this.setAside(ending, key),
      });
      this.current.set(key, session);
    }
    return session;
  }

  private setAside(session: Session, key: string): void {
    this.current.delete(key);
    this.retired.set(session, key);
    void session.ended.then(() => this.retired.delete(session));
  }

  private async open(session: Session, key: string): Promise<Upstream> {
    const { place, shared } = this.context;
    const { account, caller } = session.plan;
    const id = sha256(`${place.workspace}/${place.id} ${key}`).slice(0, 32);
    // A process may hold a lock on its caller's profile until it has ended.
    const earlier = [...this.retired].filter(([, usersKey]) => usersKey === key);
    if (account === undefined) await Promise.all(earlier.map(([{ ended }]) => ended));
    if (account !== undefined || caller !== undefined) await this.options.limiter.admit(session);
    if (this.isClosed) throw new Error('Toolgate closed the connection.');

    const events = this.eventsOf(session);
    const upstream = await this.options.open({ id, account, caller, events });
    try {
      this.expectSameKind(upstream);
      if (caller) session.isRestartUntold = await shared.noteOpening(place.workspace, id);
      return upstream;
    } catch (error) {
      await upstream.close();
      throw error;
    }
  }

  /** A server that has begun to keep state since it was connected must not get shared sessions. */
  private expectSameKind({ keepsState = false }: Upstream): void {
    this.keepsState ??= keepsState;
    if (this.keepsState || !keepsState) return;
    const detail = 'The server has begun to keep sessions.';
    this.context.events.broken(detail);
    throw new Error(detail);
  }

  private eventsOf(session: Session): UpstreamEvents {
    return {
      toolsChanged: () => this.context.events.toolsChanged(),
      sessionRenewed: () => {
        session.isRestartUntold = session.plan.caller !== undefined;
      },
      outdated: () => void session.retire(),
      broken: (detail) => {
        void session.close();
        if (keyOf(session.plan) === keyOf({})) this.listerBroke(detail);
      },
    };
  }

  /** Only the session that lists tools is dropped. The next listing opens it again. */
  private listerBroke(detail: string): void {
    const { events } = this.context;
    if (this.current.size === 0) return events.broken(detail);
    setTimeout(() => this.isClosed || events.toolsChanged(), RELIST_PAUSE_MS).unref();
  }
}
