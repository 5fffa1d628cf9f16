import { EventEmitter, once } from 'node:events';
import { coalesce, type Stop, type StoredMessage } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import { giveWay } from '../give-way';
import type { Store } from '../store';
import { Commit, referredBytes, type Arrival, type WriterState } from './commit';
import { HeldCalls } from './held-calls';
import { OvertakenError, positionAt, type Partition, type Position } from './partition';

const MAX_BUFFERED_BYTES = 16 * 1024 * 1024;
const EVENTS_AT_A_TIME = 200;
const MAX_COMMIT_EVENTS = 20_000;
const MAX_COMMIT_BYTES = 16 * 1024 * 1024;
/** Bodies are written before the transaction, a few at a time. With less, audit falls behind. */
const MAX_COMMIT_BODY_BYTES = 64 * 1024 * 1024;
const HEAVY_COMMIT_BYTES = 4 * 1024 * 1024;
const CATCH_UP_MS = 8000;

/** A read that runs longer than this is recorded as open, and again when it ends. */
const HOLD_MS = 2000;

const newState = (): WriterState => ({ held: new HeldCalls(), highestIds: new Map() });

/** Reads the call stream in order and commits it to the activity log, many calls at a time. */
export class Recorder {
  /** Unknown until the stream is being followed, and again after any failure. */
  position?: Position;

  /** Whether the last commit carried so much that the next had better come at once. */
  isHeavy = false;

  private state = newState();
  private mustRecordAll = false;
  private buffer: StoredMessage[] = [];
  private bufferedBytes = 0;
  private received = 0;
  private oldestUnrecordedAt?: number;
  private stopFollowing?: Stop;
  private readonly arrivals = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly context: ServiceContext,
    private readonly store: Store,
    private readonly partition: Partition,
  ) {}

  lagMs(now: number): number {
    return Math.max(0, now - (this.oldestUnrecordedAt ?? now));
  }

  /** Resolves once a run has something to do. */
  async untilBusy(signal: AbortSignal): Promise<void> {
    const isFollowing = this.position && this.stopFollowing;
    if (isFollowing && this.position?.sequence === this.received) {
      await once(this.arrivals, 'work', { signal });
    }
  }

  /**
   * Commits what has arrived, but for reads that have only just begun. After a failure, the next
   * run starts from what is stored.
   */
  readonly runOnce = coalesce(async (): Promise<void> => {
    const holdsSince = this.mustRecordAll ? Infinity : Date.now() - HOLD_MS;
    this.mustRecordAll = false;
    try {
      this.position ??= await this.readPosition();
      const last = this.received;
      while (this.position.sequence < last) {
        const from: Position = this.position;
        const to = await this.commitNext(from, holdsSince);
        // It was stopped meanwhile, and has dropped its buffer.
        if (this.position !== from) return;
        this.position = to;
        if ((this.buffer[0]?.sequence ?? Infinity) > last) break;
      }
      if (this.stopFollowing === undefined) await this.follow();
    } catch (error) {
      this.stop();
      throw error;
    }
  });

  /** Resolves once everything that is on the stream now is on record. */
  async catchUp(): Promise<Position> {
    const head = await this.context.bus.calls.head();
    if (this.position && this.position.epoch !== head.epoch) this.position = undefined;
    const signal = AbortSignal.timeout(CATCH_UP_MS);
    try {
      while (this.position === undefined || this.position.sequence < head.last) {
        const isWaiting = this.position && this.stopFollowing && this.received < head.last;
        await (isWaiting ? once(this.arrivals, 'work', { signal }) : this.recordAll());
        signal.throwIfAborted();
      }
      return this.position;
    } catch (err) {
      this.context.log.warn({ err }, 'The activity log could not catch up');
      throw new ToolgateError('unavailable', { why: 'The activity log is behind.' });
    }
  }

  stop(): void {
    this.pause();
    this.position = undefined;
    this.buffer = [];
    this.bufferedBytes = 0;
    this.state = newState();
    // Or a commit that keeps failing would be tried again without a pause.
    this.isHeavy = false;
    this.arrivals.emit('work');
  }

  /** The same as `runOnce`, with no read held back. */
  recordAll(): Promise<void> {
    this.mustRecordAll = true;
    return this.runOnce();
  }

  private pause(): void {
    this.stopFollowing?.();
    this.stopFollowing = undefined;
  }

  /** The stream may have been made anew, or have lost its tail in a power cut. */
  private async readPosition(): Promise<Position> {
    this.stop();
    const stored = await this.partition.readPosition();
    const { epoch, first, last } = await this.context.bus.calls.head();
    const known = stored.epoch === epoch && stored.sequence <= last ? stored.sequence : 0;
    const position = positionAt(epoch, Math.max(known, first - 1));
    await this.context.database.transaction(async (session) => {
      await this.partition.move(stored, position, session);
      // No record refers to these, so erasing a call would miss them.
      await this.store.bodies.discard(stored.pagePrefix, session);
    });
    this.received = position.sequence;
    // A commit that seemed to fail may have left nothing to record, and no later one to end the lag.
    if (position.sequence >= last) this.oldestUnrecordedAt = undefined;
    return position;
  }

  private async follow(): Promise<void> {
    let isPaused = false;
    const stop = await this.context.bus.calls.followAll(this.received, (message) => {
      if (isPaused || message.sequence <= this.received) return;
      this.buffer.push(message);
      this.received = message.sequence;
      this.oldestUnrecordedAt ??= message.storedAt;
      this.bufferedBytes += message.bytes;
      // A backlog waits in the stream, not in memory.
      if (this.bufferedBytes > MAX_BUFFERED_BYTES) this.pause();
      this.arrivals.emit('work');
    });
    this.stopFollowing = () => {
      isPaused = true;
      stop();
    };
  }

  /** Reads that began at `holdsSince` or later, and have not ended, are left for a later commit. */
  private async commitNext(from: Position, holdsSince: number): Promise<Position> {
    const { buffer, received, state } = this;
    const commit = new Commit(this.context, this.store, this.partition, state, from);
    const messages = await this.feed(commit, buffer.slice());
    await commit.takeHeld(holdsSince);

    const unrecorded = state.held.oldest ?? buffer[messages.length];
    let to = positionAt(from.epoch, unrecorded ? unrecorded.sequence - 1 : received);
    try {
      if (commit.isEmpty && to.sequence === from.sequence) to = from;
      else await commit.save(to);
    } catch (error) {
      if (error instanceof OvertakenError) await this.store.bodies.discard(from.pagePrefix);
      throw error;
    }
    for (const message of buffer.splice(0, messages.length)) message.release();
    this.bufferedBytes -= messages.reduce((sum, { bytes }) => sum + bytes, 0);
    this.oldestUnrecordedAt = (state.held.oldest ?? buffer[0])?.storedAt;
    return to;
  }

  /** Gives a commit as many of these messages as it may hold, and answers with those. */
  private async feed(commit: Commit, messages: StoredMessage[]): Promise<StoredMessage[]> {
    const arrivals: Arrival[] = [];
    let [count, events, eventsTaken, messageBytes, bodyBytes] = [0, 0, 0, 0, 0];
    for (const { sequence, storedAt, bytes, readItems } of messages) {
      const items = readItems();
      arrivals.push({ origin: { sequence, storedAt }, items });
      count += 1;
      events += items.length;
      messageBytes += bytes;
      for (const item of items) bodyBytes += referredBytes(item);
      const isFull = messageBytes >= MAX_COMMIT_BYTES || bodyBytes >= MAX_COMMIT_BODY_BYTES;
      if (isFull || events >= MAX_COMMIT_EVENTS) break;
      if (events - eventsTaken < EVENTS_AT_A_TIME) continue;
      eventsTaken = events;
      await commit.take(arrivals.splice(0));
      await giveWay();
    }
    await commit.take(arrivals);
    this.isHeavy = messageBytes + bodyBytes >= HEAVY_COMMIT_BYTES;
    return messages.slice(0, count);
  }
}
