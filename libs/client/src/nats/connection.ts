import { createInbox, headers, type Msg, type NatsConnection } from '@nats-io/nats-core';
import { PART_HEADER } from '@toolgate/contracts/api';
import type { BusCredentials } from '@toolgate/contracts/gateway';
import { NotSentError, unanswered } from '../transport';

const NO_RESPONDERS = 503;

export interface Exchange {
  subject: string;
  data: Uint8Array;
  headers?: Record<string, string>;
  signal: AbortSignal;
}

/** Joins the parts of large answers, and gives each answer's text once it is whole. */
function assembler(): (message: Msg) => string | undefined {
  const decoder = new TextDecoder();
  let text = '';
  let expected = 1;
  return (message) => {
    const [index, count] = (message.headers?.get(PART_HEADER) || '1/1').split('/').map(Number);
    if (index !== expected) throw unanswered('on the bus', 'a part is missing');
    const isLast = index === count;
    text = (index === 1 ? '' : text) + decoder.decode(message.data, { stream: !isLast });
    expected = isLast ? 1 : expected + 1;
    return isLast ? text : undefined;
  };
}

/** One connection, with the credentials that it was opened with. */
export class BusConnection {
  private readonly failers = new Set<(error: Error) => void>();

  constructor(
    readonly connection: NatsConnection,
    readonly credentials: BusCredentials,
  ) {
    void connection.closed().then(() => {
      for (const fail of this.failers) fail(unanswered('on the bus', 'the connection closed'));
    });
  }

  /** Sends a request, and hands `take` each answer until it gives a value. */
  exchange<Value>(request: Exchange, take: (text: string) => Value | undefined): Promise<Value> {
    const { connection, failers } = this;
    const { subject, data, signal } = request;
    if (connection.isClosed() || signal.aborted) {
      return Promise.reject(new NotSentError('The connection to the bus is closed.'));
    }
    const given = headers();
    for (const [name, value] of Object.entries(request.headers ?? {})) given.set(name, value);

    const reply = createInbox(this.credentials.inbox_prefix);
    const assemble = assembler();
    let cleanUp: () => void;
    return new Promise<Value>((resolve, reject) => {
      const giveUp = (): void => reject(unanswered('on the bus', 'it took too long'));
      const subscription = connection.subscribe(reply, {
        callback(error, message) {
          try {
            if (error) throw unanswered('on the bus', error.message);
            if (message.headers?.code === NO_RESPONDERS) {
              throw new NotSentError('No gateway is on the bus.');
            }
            const text = assemble(message);
            const value = text === undefined ? undefined : take(text);
            if (value !== undefined) resolve(value);
          } catch (failure) {
            reject(failure as Error);
          }
        },
      });
      cleanUp = () => {
        subscription.unsubscribe();
        failers.delete(reject);
        signal.removeEventListener('abort', giveUp);
      };
      failers.add(reject);
      signal.addEventListener('abort', giveUp);
      connection.publish(subject, data, { reply, headers: given });
    }).finally(() => cleanUp());
  }
}
