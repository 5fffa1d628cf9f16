import { EventEmitter, once } from 'node:events';
import { coalesce, type CallItem, type Stop, type StoredMessage } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { ServiceContext } from '@toolgate/service';
import type { Store } from '../store';
import { commit } from './commit';
import { OvertakenError, positionAt, type Partition, type Position } from './partition';

const MAX_BUFFERED_BYTES = 16 * 1024 * 1024;
const MAX_COMMIT_EVENTS = 6000;
const MAX_COMMIT_BYTES = 16 * 1024 * 1024;
const CATCH_UP_MS = 8000;

function referredBytes(items: CallItem[]): number {
  return items.reduce((sum, { body }) => sum + (typeof body === 'object' ? body.bytes : 0), 0);
}

/** Reads the call stream in order and commits it to the activity log, many calls at a time. */
export class Recorder {
  /** Unknown until the stream is being followed, and again after any failure. */
  position?: Position;

  private buffer: StoredMessage[] = [];
  private bufferedBytes = 0;
  private received = 0;
  private mayRepeatThrough = 0;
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

  /** Commits what has arrived. After a failure, the next run starts from what is stored. */
  readonly runOnce = coalesce(async (): Promise<void> => {
    try {
      this.position ??= await this.readPosition();
      for (const last = this.received; this.position.sequence < last;) {
        this.position = await this.commitNext(this.position);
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
        await (isWaiting ? once(this.arrivals, 'message', { signal }) : this.runOnce());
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
    this.mayRepeatThrough = last;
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
      this.arrivals.emit('message');
    });
    this.stopFollowing = () => {
      isPaused = true;
      stop();
    };
  }

  private async commitNext(from: Position): Promise<Position> {
    const items: CallItem[] = [];
    let [count, weight] = [0, 0];
    for (const message of this.buffer) {
      const read = message.readItems();
      items.push(...read);
      count += 1;
      weight += message.bytes + referredBytes(read);
      if (items.length >= MAX_COMMIT_EVENTS || weight >= MAX_COMMIT_BYTES) break;
    }
    const messages = this.buffer.splice(0, count);
    const to = positionAt(from.epoch, (messages.at(-1) as StoredMessage).sequence);
    const mayRepeat = from.sequence < this.mayRepeatThrough;
    try {
      await commit(this.context, this.store, items, {
        partition: this.partition,
        from,
        to,
        mayRepeat,
      });
    } catch (error) {
      if (error instanceof OvertakenError) await this.store.bodies.discard(from.pagePrefix);
      throw error;
    }
    this.bufferedBytes -= messages.reduce((sum, { bytes }) => sum + bytes, 0);
    this.oldestUnrecordedAt = this.buffer[0]?.storedAt;
    return to;
  }
}
