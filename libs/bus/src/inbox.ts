import {
  createInbox,
  NoRespondersError,
  TimeoutError,
  type Msg,
  type MsgHdrs,
} from '@nats-io/transport-node';
import { ShortLivedMap } from './concurrency/short-lived-map';
import type { Nats } from './connection';
import { randomHex } from './ids';

const NO_RESPONDERS = 503;

/** Random, so that whoever answers one request cannot guess where another's reply is awaited. */
const TOKEN_LENGTH = 16;

interface Awaited {
  subject: string;
  resolve(reply: Msg): void;
  reject(error: Error): void;
}

/**
 * Sends messages and takes their replies. The client's own `request` (3.4.0) builds an error with a
 * stack for each one, and its map keeps replies in memory until a full collection.
 */
export class Inbox {
  private readonly prefix: string;
  private readonly awaited = new ShortLivedMap<string, Awaited>();

  constructor(private readonly nats: Nats) {
    this.prefix = createInbox(nats.inbox);
    nats.connection.subscribe(`${this.prefix}.*`, {
      callback: (error, message) => (error ? this.failAll(error) : this.take(message)),
    });
    nats.onRepliesLost.add((error) => this.failAll(error));
  }

  /** Rejects with `NoRespondersError` if the message reached nobody. */
  request(
    subject: string,
    payload: Uint8Array | string,
    headers: MsgHdrs | undefined,
    timeoutMs: number,
  ): Promise<Msg> {
    const reply = `${this.prefix}.${randomHex(TOKEN_LENGTH)}`;
    return new Promise((resolve, reject) => {
      this.nats.connection.publish(subject, payload, { reply, headers });
      const forget = (): void => {
        clearTimeout(timer);
        this.awaited.delete(reply);
      };
      const succeed = (message: Msg): void => {
        forget();
        resolve(message);
      };
      const fail = (error: Error): void => {
        forget();
        reject(error);
      };
      const timer = setTimeout(() => fail(new TimeoutError()), timeoutMs);
      this.awaited.set(reply, { subject, resolve: succeed, reject: fail });
    });
  }

  private failAll(error: Error): void {
    for (const { reject } of this.awaited.values()) reject(error);
  }

  private take(message: Msg): void {
    const awaited = this.awaited.get(message.subject);
    if (awaited === undefined) return;
    if (message.headers?.code === NO_RESPONDERS) {
      awaited.reject(new NoRespondersError(awaited.subject));
    } else awaited.resolve(message);
  }
}
