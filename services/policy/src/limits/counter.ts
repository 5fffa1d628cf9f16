import { batchWhileBusy, coalesce } from '@toolgate/bus';
import { AHEAD_FROM, type Limit, type SlidingWindows } from '@toolgate/durable';

/** Short, since permits that another replica took and did not need come back. */
const FULL_TRUSTED_MS = 1000;

/** Only dry runs rely on this: a call that runs still takes its permit. */
const ROOM_TRUSTED_MS = 1000;

interface Request {
  /** Of the permit that it got. */
  slice?: number;
}

/** One replica's view of one limit: the permits that it holds, and whether more can be had. */
export class Counter {
  lastUsedAt = 0;
  /** When there is room again, if the limit was last found to be reached. */
  roomAt = 0;
  private inHand = 0;
  private slice = 0;
  private usableUntil = 0;
  /** Permits that are yet to be given back, by slice. */
  private readonly unused = new Map<number, number>();
  private fullAt = -Infinity;
  private roomyAt = -Infinity;
  private isDropped = false;

  constructor(
    private readonly windows: SlidingWindows,
    readonly limit: Limit,
  ) {}

  isKnownFull(now: number): boolean {
    return this.inHand === 0 && now < this.roomAt && now - this.fullAt < FULL_TRUSTED_MS;
  }

  hasInHand(now: number): boolean {
    return this.inHand > 0 && now < this.usableUntil;
  }

  /** Whether the limit is known to be far off, so that there is no need to look. */
  hasRoom(now: number): boolean {
    return this.hasInHand(now) || now - this.roomyAt < ROOM_TRUSTED_MS;
  }

  takeInHand(now: number): void {
    this.inHand -= 1;
    this.lastUsedAt = now;
  }

  /** Answers with the permit's slice, or with nothing if the limit is reached. */
  async take(now: number): Promise<number | undefined> {
    const request: Request = {};
    this.lastUsedAt = now;
    await this.request(request);
    if (this.isDropped) await this.release();
    return request.slice;
  }

  /** Answers with when there is room again, if the limit is reached. It takes nothing. */
  async learnIfFull(now: number): Promise<number | undefined> {
    if (this.hasInHand(now)) return undefined;
    if (this.isKnownFull(now)) return this.roomAt;
    this.lastUsedAt = now;
    const until = await this.fullUntil();
    if (until === undefined || this.inHand > 0) return undefined;
    this.roomAt = until;
    this.fullAt = Date.now();
    return until;
  }

  /** For a permit that went unused because another limit refused the call. */
  putBack(slice: number): Promise<void> {
    this.setAside(slice, 1);
    return this.release();
  }

  /** Nothing will release it again, so a `take` that is under way gives back what it has left. */
  drop(): Promise<void> {
    this.isDropped = true;
    return this.release();
  }

  /** Returns the permits in hand, for any replica to take. */
  readonly release = coalesce(async (): Promise<void> => {
    this.setAside(this.slice, this.inHand);
    this.inHand = 0;
    this.fullAt = -Infinity;
    const unused = [...this.unused];
    this.unused.clear();
    await Promise.all(
      unused.map(([slice, count]) => this.windows.giveBack(this.limit, count, slice)),
    );
  });

  /** When there is room again, if the limit is used up. */
  readonly fullUntil = coalesce(async (): Promise<number | undefined> => {
    const now = Date.now();
    const { left, fullUntil } = await this.windows.read(this.limit, now);
    if (left > AHEAD_FROM) this.roomyAt = this.lastUsedAt = now;
    return left <= 0 ? fullUntil : undefined;
  });

  private readonly request = batchWhileBusy(async (requests: Request[]): Promise<void> => {
    const unserved = this.handOut(requests);
    if (unserved.length === 0) return;
    // Any that are still in hand are too old to use.
    if (this.inHand > 0) await this.release();
    const permits = await this.windows.take(this.limit, unserved.length, Date.now());
    this.inHand = permits.issued;
    this.slice = permits.slice;
    this.usableUntil = permits.usableUntil;
    this.roomAt = permits.fullUntil;
    this.fullAt = permits.left <= 0 ? Date.now() : -Infinity;
    if (permits.left <= AHEAD_FROM) this.roomyAt = -Infinity;
    this.serveFromHand(unserved);
  });

  private setAside(slice: number, count: number): void {
    if (count > 0) this.unused.set(slice, (this.unused.get(slice) ?? 0) + count);
  }

  private handOut(requests: Request[]): Request[] {
    return this.hasInHand(Date.now()) ? this.serveFromHand(requests) : requests;
  }

  /** Answers with the requests that there were no permits for. */
  private serveFromHand(requests: Request[]): Request[] {
    const served = requests.slice(0, this.inHand);
    for (const request of served) request.slice = this.slice;
    this.inHand -= served.length;
    return requests.slice(served.length);
  }
}
