import { FEED_HEARTBEAT_MS } from '@toolgate/contracts/api';
import type { Approval } from '@toolgate/contracts/approval';
import type { Call } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { FeedMessage, OutsideEvent } from '@toolgate/contracts/gateway';
import { pause } from './retry';
import type { Transport } from './transport';

export interface Listener {
  /** For a person: each pending proposal that they may answer, and then each change. */
  onApproval?(approval: Approval): void;
  /** For a person: a proposal that was pending is no longer theirs to answer. */
  onRemoved?(id: string): void;
  /** For an agent: a call that waited for approval has ended. */
  onCall?(call: Call): void;
  /** For an agent: a trigger hands it an outside event. */
  onEvent?(event: OutsideEvent): void;
  /** True once the feed is up to date, and false while it reconnects. */
  onLive?(isLive: boolean): void;
  /** The feed is over for good, as when its credential is revoked. */
  onError?(error: ToolgateError): void;
  /** The `cursor` of an earlier subscription, to be told what has ended since. */
  cursor?: string;
}

const SILENCE_MS = 3 * FEED_HEARTBEAT_MS;
const REMEMBERED = 10_000;
const FINAL = ['unauthenticated', 'forbidden', 'invalid_request', 'not_available'];

/** Follows a feed across reconnects, and leaves out what it has passed on before. */
export class Subscription {
  cursor?: string;
  /** Resolves once the feed is first up to date, and rejects if it ends before that. */
  readonly ready: Promise<void>;

  private readonly closing = new AbortController();
  private readonly seen = new Set<string>();
  private readonly pending = new Set<string>();
  private unconfirmed = new Set<string>();
  private isLive = false;
  private becomeReady!: () => void;

  constructor(
    private readonly transport: Transport,
    private readonly listener: Listener,
    private readonly confirmEvent: (id: string) => Promise<unknown>,
    private readonly onClose: () => void,
  ) {
    this.cursor = listener.cursor;
    this.ready = new Promise((resolve, reject) => {
      this.becomeReady = resolve;
      this.keepFollowing().then(() => reject(new Error('The subscription was closed.')), reject);
    });
    this.ready.catch(() => undefined);
  }

  close(): void {
    this.closing.abort();
    this.onClose();
  }

  private async keepFollowing(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; !signal.aborted; failures += 1) {
      const error = await this.followOnce().catch((thrown: unknown) => thrown);
      if (signal.aborted) return;
      if (this.isLive) failures = 0;
      this.setLive(false);
      if (error instanceof ToolgateError && FINAL.includes(error.problem.code)) {
        this.close();
        this.tell(() => this.listener.onError?.(error));
        throw error;
      }
      await pause(failures, signal);
    }
  }

  private async followOnce(): Promise<void> {
    const attempt = new AbortController();
    const signal = AbortSignal.any([attempt.signal, this.closing.signal]);
    const giveUp = (): void => attempt.abort();
    let silence = setTimeout(giveUp, SILENCE_MS);
    const take = (message: FeedMessage): void => {
      if (signal.aborted) return;
      clearTimeout(silence);
      silence = setTimeout(giveUp, SILENCE_MS);
      this.take(message);
    };
    this.unconfirmed = new Set(this.pending);
    try {
      const events = this.listener.onEvent ? 'confirm' : 'none';
      await this.transport.follow({ cursor: this.cursor, events }, take, signal);
    } finally {
      clearTimeout(silence);
      giveUp();
    }
  }

  private take(message: FeedMessage): void {
    const { listener } = this;
    switch (message.type) {
      case 'approval':
        return this.takeApproval(message.approval);
      case 'call':
        return this.tellOnce(`call ${message.call.id}`, () => listener.onCall?.(message.call));
      case 'event':
        return this.takeEvent(message.event);
      case 'heartbeat':
        this.cursor = message.cursor ?? this.cursor;
        return;
      case 'ready':
        this.cursor = message.cursor;
        return this.catchUp();
      case 'end':
        throw new ToolgateError(message.error.code, message.error);
    }
  }

  private takeEvent(event: OutsideEvent): void {
    this.tellOnce(`event ${event.id}`, () => this.listener.onEvent?.(event));
    // Confirmed only after the listener has it. If confirming fails, the event comes again.
    this.tell(() => void this.confirmEvent(event.id).catch(() => undefined));
  }

  private takeApproval(approval: Approval): void {
    const { id, status, call_status = '' } = approval;
    const tell = (): void => this.listener.onApproval?.(approval);
    this.unconfirmed.delete(id);
    if (status !== 'pending') {
      this.pending.delete(id);
      this.tellOnce(`${id} ${status} ${call_status}`, tell);
    } else if (!this.pending.has(id)) {
      this.pending.add(id);
      this.tell(tell);
    }
  }

  private catchUp(): void {
    for (const id of this.unconfirmed) {
      this.pending.delete(id);
      this.tell(() => this.listener.onRemoved?.(id));
    }
    this.setLive(true);
    this.becomeReady();
  }

  private setLive(isLive: boolean): void {
    if (isLive !== this.isLive) this.tell(() => this.listener.onLive?.(isLive));
    this.isLive = isLive;
  }

  private tellOnce(key: string, notify: () => void): void {
    if (this.seen.has(key)) return;
    if (this.seen.add(key).size > REMEMBERED) this.seen.delete(this.seen.keys().next().value ?? '');
    this.tell(notify);
  }

  /** Calls a listener outside the read loop, so that its error is not taken for an outage. */
  private tell(notify: () => void): void {
    queueMicrotask(notify);
  }
}
