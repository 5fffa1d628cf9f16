import {
  messageOf,
  notSent,
  refusalIn,
  type Failure,
  type Place,
  type Reservation,
  type SessionUser,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
} from '../../../adapter';

const ENDED = notSent('The session ended before the call could be sent.');

/** Toolgate has as many sessions as it may, and each has a call open. */
export class NoRoomError extends Error {}

function failureToOpen(error: unknown): Failure {
  const refusal = refusalIn(error);
  const detail = messageOf(error);
  // A server that turns one member away is not down.
  const isTurnedAway = (refusal.httpStatus ?? 500) < 500;
  return isTurnedAway ? { kind: 'rejected', detail, ...refusal } : notSent(detail);
}

export interface SessionPlan extends SessionUser {
  place: Place;
  open(session: Session): Promise<Upstream>;
  /** From now on it takes no new calls. */
  onRetired(session: Session): void;
}

/** One MCP session, or one process of a command, with the calls that are using it. */
export class Session {
  readonly opened: Promise<Upstream>;
  upstream?: Upstream;
  lastUsedAt = performance.now();
  /** Its caller had an earlier session, and has yet to hear that it is gone. */
  isRestartUntold = false;
  isClosing = false;

  private markEnded: () => void = () => undefined;
  /** Resolves once its link is closed, or has failed to open. */
  readonly ended = new Promise<void>((resolve) => (this.markEnded = resolve));

  private openCalls = 0;
  private isRetired = false;
  private failure = ENDED;
  private opening?: Reservation['opening'];

  constructor(readonly plan: SessionPlan) {
    this.opened = plan.open(this);
    this.opening = this.settleOpening();
  }

  get isIdle(): boolean {
    return this.openCalls === 0 && this.upstream !== undefined && !this.isRetired;
  }

  reserve(): Reservation {
    this.openCalls += 1;
    return {
      opening: this.opening,
      call: (call) => this.call(call),
      takeRestart: () => this.takeRestart(),
      release: () => this.release(),
    };
  }

  /** Ends it as soon as it has no call open. */
  retire(): Promise<void> {
    if (!this.isRetired) this.plan.onRetired(this);
    this.isRetired = true;
    if (this.openCalls === 0) void this.closeLink();
    return this.ended;
  }

  /** Ends it now. Calls in flight end as `lost`. */
  close(): Promise<void> {
    void this.closeLink();
    return this.retire();
  }

  private async settleOpening(): Promise<'tried' | 'no_room'> {
    try {
      this.upstream = await this.opened;
      return 'tried';
    } catch (error) {
      this.failure = failureToOpen(error);
      void this.close();
      return error instanceof NoRoomError ? 'no_room' : 'tried';
    } finally {
      this.opening = undefined;
    }
  }

  private call(call: UpstreamCall): Promise<UpstreamAnswer> {
    return this.upstream?.call(call) ?? Promise.resolve(this.failure);
  }

  private takeRestart(): boolean {
    const { isRestartUntold } = this;
    this.isRestartUntold = false;
    return isRestartUntold;
  }

  private release(): void {
    this.openCalls -= 1;
    this.lastUsedAt = performance.now();
    if (this.isRetired && this.openCalls === 0) void this.closeLink();
  }

  private async closeLink(): Promise<void> {
    if (this.isClosing) return;
    this.isClosing = true;
    await this.opened.then((upstream) => upstream.close()).catch(() => undefined);
    this.markEnded();
  }
}
