import { listWaitingCallers } from '@toolgate/contracts/approval';
import { SYSTEM } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { Place } from '../../../adapter';
import { NoRoomError, type Session } from './session';

const byLastUse = (left: Session, right: Session): number => left.lastUsedAt - right.lastUsedAt;

/** Bounds one connector's sessions of one sort, and ends those that nobody is using. */
export class SessionLimiter {
  private readonly sessions = new Set<Session>();

  constructor(
    private readonly context: Pick<ServiceContext, 'ask' | 'log'>,
    private readonly limits: { max: number; idleMs: number },
  ) {}

  get size(): number {
    return this.sessions.size;
  }

  /** Counts the session until it has ended. If need be, an idle one is ended first. */
  async admit(session: Session): Promise<void> {
    while (this.sessions.size >= this.limits.max) await this.endOne();
    this.sessions.add(session);
    void session.ended.then(() => this.sessions.delete(session));
  }

  /** A caller whose call waits for a person keeps its session, since that call is to run in it. */
  async endIdle(): Promise<void> {
    const isOverdue = (session: Session): boolean =>
      session.isIdle && performance.now() - session.lastUsedAt >= this.limits.idleMs;
    for (const [place, overdue] of this.byConnection(isOverdue)) {
      const unneeded = await this.withoutProposals(place, overdue);
      for (const session of unneeded.filter(isOverdue)) void session.retire();
    }
  }

  /** The connection with the most idle sessions gives one up, so that it cannot crowd out the rest. */
  private async endOne(): Promise<void> {
    const groups = this.byConnection(({ isIdle }) => isIdle);
    for (const [place, idle] of groups) {
      const unneeded = (await this.withoutProposals(place, idle)).find(({ isIdle }) => isIdle);
      if (unneeded) return unneeded.retire();
    }
    // Proposals may wait for days, and must not keep every new caller out for that long.
    const oldest = groups.flatMap(([, idle]) => idle).find(({ isIdle }) => isIdle);
    if (oldest) return oldest.retire();
    const closing = [...this.sessions].find(({ isClosing }) => isClosing);
    if (closing) return closing.ended;
    if (this.sessions.size >= this.limits.max) throw new NoRoomError('Every session is in use.');
  }

  /** The largest group comes first, and in each the session that was used longest ago. */
  private byConnection(isWanted: (session: Session) => boolean): [Place, Session[]][] {
    const groups = new Map<Place, Session[]>();
    for (const session of [...this.sessions].filter(isWanted).sort(byLastUse)) {
      const group = groups.get(session.plan.place);
      if (group) group.push(session);
      else groups.set(session.plan.place, [session]);
    }
    return [...groups].sort(([, left], [, right]) => right.length - left.length);
  }

  /** The sessions whose callers have no call awaiting approval. None, if approval is down. */
  private async withoutProposals(place: Place, sessions: Session[]): Promise<Session[]> {
    const { ask, log } = this.context;
    const { workspace, id: connection } = place;
    try {
      const { items } = await ask(listWaitingCallers, { ...SYSTEM, workspace }, { connection });
      const waiting = new Set(items.map(({ agent, person }) => `${agent}/${person}`));
      return sessions.filter(
        ({ plan: { caller } }) => !waiting.has(`${caller?.agent}/${caller?.person}`),
      );
    } catch (err) {
      log.debug({ err, workspace, connection }, 'Cannot tell whose calls are waiting');
      return [];
    }
  }
}
