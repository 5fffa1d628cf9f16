import { AckPolicy, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { CALL_READERS, readerFilter, type CallReader } from '@toolgate/contracts/calls';
import { ShortLivedMap } from '../concurrency/short-lived-map';
import type { Nats } from '../connection';
import { CALL_STREAM, hasSettings, pullOptionsFor, unlessMissing } from '../jetstream/streams';

/** Short, so that a dead replica's work soon goes to another. Live work is kept by heartbeats. */
const ACK_WAIT_MS = 4000;
const HEARTBEAT_MS = 1000;
const RETRY_DELAY_MS = 1000;

/** Nobody waits for an acknowledgement, so several can share one write to the socket. */
const ACK_DELAY_MS = 20;

/** The connector's readers have no limit, or one slow connection could use it up for all. */
const MAX_IN_PROGRESS: Partial<Record<CallReader, number>> = { policy: 1000, approval: 200 };
const UNBOUNDED = 1_000_000;

/** All are made at once, so that trimming spares the work of a service that has yet to start. */
export async function ensureReaders({ manager: { consumers } }: Nats): Promise<void> {
  for (const reader of CALL_READERS) {
    const wanted = {
      durable_name: reader,
      filter_subject: readerFilter(reader),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_ack_pending: MAX_IN_PROGRESS[reader] ?? UNBOUNDED,
    };
    const stored = await unlessMissing(consumers.info(CALL_STREAM, reader));
    if (stored === undefined) await consumers.add(CALL_STREAM, wanted);
    else if (!hasSettings(stored.config, wanted))
      await consumers.update(CALL_STREAM, reader, wanted);
  }
}

/** Takes no more messages, and resolves when those in progress are done. */
export type Drain = () => Promise<void>;

/** Shares a reader's messages among its replicas. Each is acknowledged once handled, or sent again. */
export async function readDurably(
  nats: Nats,
  reader: CallReader,
  handle: (message: JsMsg) => Promise<void>,
): Promise<Drain> {
  const { client, connection, log } = nats;
  const inProgress = new ShortLivedMap<number, { message: JsMsg; done: Promise<void> }>();
  let started = 0;

  const handled: JsMsg[] = [];

  function acknowledge(): void {
    for (const message of handled.splice(0)) if (!connection.isClosed()) message.ack();
  }

  function acknowledgeSoon(message: JsMsg): void {
    if (handled.push(message) === 1) setTimeout(acknowledge, ACK_DELAY_MS);
  }

  async function process(message: JsMsg): Promise<void> {
    try {
      await handle(message);
      acknowledgeSoon(message);
    } catch (err) {
      log.warn({ err, reader }, 'A message could not be handled, and will be sent again');
      message.nak(RETRY_DELAY_MS);
    }
  }

  function start(message: JsMsg): void {
    const key = (started += 1);
    const done = process(message)
      .catch((err: unknown) => log.debug({ err, reader }, 'The bus closed before a reply'))
      .finally(() => inProgress.delete(key));
    inProgress.set(key, { message, done });
  }

  const consumer = await client.consumers.get(CALL_STREAM, reader);
  const messages = await consumer.consume({ ...pullOptionsFor(nats), callback: start });
  const heartbeat = setInterval(() => {
    for (const { message } of inProgress.values()) message.working();
  }, HEARTBEAT_MS).unref();

  return async () => {
    messages.stop();
    await Promise.all(inProgress.values().map(({ done }) => done));
    clearInterval(heartbeat);
    acknowledge();
  };
}
