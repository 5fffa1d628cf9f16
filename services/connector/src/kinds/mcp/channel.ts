import { ShortLivedMap } from '@toolgate/bus';
import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';
import {
  HELD_UP_CHECK_MS,
  isStoppedUnsent,
  lost,
  notSent,
  STOPPED,
  TOO_DEEP,
  tooLarge,
  type Failure,
} from '../../adapter';
import { readMessages, replyIdAt } from './incoming';
import { edgesOf, type Edges } from './line-reader';
import type { Draft, Outgoing, RequestId, Wire, WireListener } from './wire';

export type Outcome = { kind: 'reply'; reply: JsonObject } | { kind: 'delivered' } | Failure;

export interface ChannelListener {
  /** A request or a notification of the server's own. */
  message(message: JsonObject): void;
  junk(text: string): void;
  timedOut(message: Outgoing): void;
  broken(detail: string): void;
  sessionForgotten(): Promise<void>;
}

interface Pending extends Outgoing {
  key: RequestId | symbol;
  timer: NodeJS.Timeout | undefined;
  done(outcome: Outcome): void;
}

/** Gives each message sent over a wire exactly one outcome. */
export class Channel implements WireListener {
  readonly wire: Wire;
  /** Rises as long as the server is answering anything. */
  replyCount = 0;
  private readonly pending = new ShortLivedMap<unknown, Pending>();
  private timedCount = 0;
  /** Why nothing more can be sent. */
  private stopped: string | undefined;
  private closing: Promise<void> | undefined;
  private heldUpCheck: NodeJS.Timeout | undefined;

  constructor(
    createWire: (listener: WireListener) => Wire,
    private readonly listener: ChannelListener,
  ) {
    this.wire = createWire(this);
  }

  send(draft: Draft, timeoutMs: number | undefined, done: (outcome: Outcome) => void): Outgoing {
    const message: Pending = {
      draft,
      left: false,
      ended: false,
      withdraw: undefined,
      key: draft.id ?? Symbol(),
      timer: undefined,
      done,
    };
    if (this.stopped !== undefined) {
      this.end(message, notSent(this.stopped));
      return message;
    }
    if (timeoutMs !== undefined) {
      message.timer = setTimeout(this.timeOut, timeoutMs, message);
      this.timedCount += 1;
    }
    this.pending.set(message.key, message);
    this.wire.send(message);
    if (draft.call) this.checkHeldUpSoon();
    return message;
  }

  awaiting(id: RequestId): Outgoing | undefined {
    return this.pending.get(id);
  }

  /** Returns the call's request, if it was in flight and could be cancelled. */
  cancel(callId: string): Outgoing | undefined {
    const message = this.pending.values().find(({ draft }) => draft.call?.id === callId);
    if (!message?.draft.call?.mayCancel) return undefined;
    this.end(message, { kind: 'lost', cause: 'cancelled', detail: 'The caller cancelled it.' });
    message.withdraw?.();
    return message;
  }

  /** Stops waiting for a message. Whether it has left decides what its sender is told. */
  giveUp(message: Outgoing, detail: string): void {
    if (message.ended) return;
    this.failed(message, message.left ? lost(detail) : notSent(detail));
    message.withdraw?.();
  }

  close(detail = 'Toolgate closed the connection.'): Promise<void> {
    this.stopped = detail;
    this.closing ??= this.wire.close();
    for (const message of this.pending.values()) this.giveUp(message, detail);
    return this.closing;
  }

  received(text: string): void {
    let messages: JsonObject[];
    try {
      messages = readMessages(text, this.resultOfCall);
    } catch {
      return this.failUnread(edgesOf(text), lost(TOO_DEEP));
    }
    for (const message of messages) {
      if (typeof message.method === 'string') this.listener.message(message);
      else this.takeReply(message);
    }
    if (messages.length > 0 || text.trim() === '') return;
    this.listener.junk(text);
    if (text.startsWith('{')) this.failUnread(edgesOf(text), lost('The answer is not valid JSON.'));
  }

  oversized(edges: Edges): void {
    this.failUnread(edges, tooLarge());
  }

  delivered(message: Outgoing): void {
    this.end(message as Pending, { kind: 'delivered' });
  }

  failed(message: Outgoing, failure: Failure): void {
    this.end(message as Pending, failure);
  }

  unreachable(detail: string): void {
    this.stopped ??= detail;
    if (this.timedCount === 0) this.broken(this.stopped);
  }

  broken(detail: string): void {
    if (this.closing) return;
    void this.close(detail);
    this.listener.broken(detail);
  }

  sessionForgotten(): Promise<void> {
    return this.listener.sessionForgotten();
  }

  /** One timer serves all of the channel's calls, so a call that leaves at once pays nothing. */
  private checkHeldUpSoon(): void {
    this.heldUpCheck ??= setTimeout(() => {
      this.heldUpCheck = undefined;
      const calls = this.pending.values().filter(({ draft }) => draft.call);
      for (const message of calls) if (!message.left) void this.endIfStopped(message);
      if (calls.length > 0) this.checkHeldUpSoon();
    }, HELD_UP_CHECK_MS).unref();
  }

  private async endIfStopped(message: Pending): Promise<void> {
    if (!(await isStoppedUnsent(message, message.draft.call?.mayLeave))) return;
    this.end(message, STOPPED);
    message.withdraw?.();
  }

  /** A tool's result is only passed on, where the results of other requests are read. */
  private readonly resultOfCall = (message: unknown): unknown => {
    const { id, method, result } = asJsonObject(message);
    return method === undefined && this.pending.get(id)?.draft.call ? result : undefined;
  };

  private takeReply(reply: JsonObject): void {
    const { id } = reply;
    this.replyCount += 1;
    // Some servers send a numeric id back as a string.
    const message =
      this.pending.get(id) ?? (typeof id === 'string' ? this.pending.get(Number(id)) : undefined);
    if (message) this.end(message, { kind: 'reply', reply });
  }

  private failUnread(edges: Edges, failure: Failure): void {
    const message = this.pending.get(replyIdAt(edges));
    if (message) this.end(message, failure);
  }

  private readonly timeOut = (message: Pending): void => {
    const failure: Failure = message.left
      ? { kind: 'lost', cause: 'timeout', detail: 'The server did not answer in time.' }
      : notSent('The server did not take the request in time.');
    this.end(message, failure);
    message.withdraw?.();
    this.listener.timedOut(message);
  };

  private end(message: Pending, outcome: Outcome): void {
    if (message.ended) return;
    message.ended = true;
    if (message.timer) {
      clearTimeout(message.timer);
      this.timedCount -= 1;
    }
    this.pending.delete(message.key);
    message.done(outcome);
    if (this.stopped !== undefined) this.unreachable(this.stopped);
  }
}
