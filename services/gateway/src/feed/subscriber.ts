import { problemOf } from '@toolgate/bus';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { FeedMessage } from '@toolgate/contracts/gateway';
import type { Caller } from '@toolgate/contracts/primitives';

/** Room for the largest single message, with others behind it. */
export const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

/** The far end of a feed. */
export interface Sink {
  write(json: string, cursor?: string): void;
  /** Resolves once more may be written, and rejects if the subscriber has gone. */
  drained(): Promise<void>;
  close(): void;
}

/** Says who holds the credential now, or throws if nobody does. */
export type Identify = () => Promise<Caller>;

/** Sends one caller's messages in order, each only while their credential and role still stand. */
export class Subscriber {
  isOpen = true;
  private sending: Promise<void> = Promise.resolve();
  private queuedBytes = 0;

  constructor(
    readonly caller: Caller,
    private readonly identify: Identify,
    private readonly sink: Sink,
    private readonly onEnd: () => void,
  ) {}

  /** Runs `step` after everything before it. If it fails, the feed ends rather than have a gap. */
  inTurn(step: () => Promise<void>): Promise<void> {
    this.sending = this.sending
      .then(() => (this.isOpen ? step() : undefined))
      .catch((error: unknown) => this.end(error));
    return this.sending;
  }

  queue(json: string, cursor?: string): void {
    if (this.queuedBytes > MAX_BACKLOG_BYTES) {
      return this.end(new ToolgateError('unavailable', { why: 'The subscriber fell behind.' }));
    }
    this.queuedBytes += json.length;
    void this.inTurn(async () => {
      await this.confirm();
      this.queuedBytes -= json.length;
      if (this.isOpen) this.sink.write(json, cursor);
    });
  }

  /** Call it only within `inTurn`. It waits for a slow subscriber. */
  async send(json: string, cursor?: string): Promise<void> {
    await this.confirm();
    if (!this.isOpen) throw new ToolgateError('unavailable');
    this.sink.write(json, cursor);
    await this.sink.drained();
  }

  recheck(): void {
    this.confirm().catch((error: unknown) => this.end(error));
  }

  /** With a reason, the subscriber is told it. */
  end(reason?: unknown): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    if (reason !== undefined) {
      const last: FeedMessage = { type: 'end', error: problemOf(reason) };
      this.sink.write(JSON.stringify(last));
    }
    this.sink.close();
    this.onEnd();
  }

  private async confirm(): Promise<void> {
    const { role, key_origin } = await this.identify();
    if (key_origin?.made_by !== this.caller.key_origin?.made_by) {
      const why = 'The person who made this key was removed, which changes what it is sent.';
      throw new ToolgateError('unavailable', { why, next_step: 'Subscribe again.' });
    }
    if (role === this.caller.role) return;
    throw new ToolgateError('unavailable', {
      why: 'Your role has changed, and with it what you may answer.',
      next_step: 'Subscribe again.',
    });
  }
}
