import { headers, type NatsConnection } from '@nats-io/transport-node';
import { randomHex } from '@toolgate/bus';
import { HEADER_ROOM_BYTES, PART_HEADER } from '@toolgate/contracts/api';
import { ToolgateError } from '@toolgate/contracts/errors';
import { cutIntoChunks } from '@toolgate/durable/chunks';
import type { Sink } from '../feed/subscriber';
import { GONE } from './subjects';

/** Sends to bus clients, and learns from NATS which of them no longer listen. */
export class ClientPublisher {
  private readonly prefix = `${GONE}.${randomHex(12)}`;
  private readonly sinks = new Map<string, BusSink>();

  constructor(readonly connection: NatsConnection) {
    connection.subscribe(`${this.prefix}.*`, {
      callback: (_error, message) => this.sinks.get(message.subject)?.close(),
    });
    void this.watchConnection();
  }

  get roomBytes(): number {
    return (this.connection.info?.max_payload ?? Infinity) - HEADER_ROOM_BYTES;
  }

  /** In parts, if it is too large for one message. */
  send(subject: string, bytes: Buffer, reply?: string): void {
    const { connection, roomBytes } = this;
    if (connection.isClosed()) return;
    if (bytes.length <= roomBytes) return connection.publish(subject, bytes, { reply });
    const parts = cutIntoChunks(bytes, roomBytes);
    for (const [index, part] of parts.entries()) {
      const numbering = headers();
      numbering.set(PART_HEADER, `${index + 1}/${parts.length}`);
      connection.publish(subject, part, { reply, headers: numbering });
    }
  }

  openSink(subject: string): BusSink {
    const goneSubject = `${this.prefix}.${randomHex(16)}`;
    const sink = new BusSink(this, subject, goneSubject);
    this.sinks.set(goneSubject, sink);
    void sink.closed.then(() => this.sinks.delete(goneSubject));
    return sink;
  }

  /** What was sent as the connection broke may be lost, so each feed must start again. */
  private async watchConnection(): Promise<void> {
    const error = new ToolgateError('unavailable').problem;
    for await (const { type } of this.connection.status()) {
      if (type !== 'reconnect') continue;
      for (const sink of this.sinks.values()) {
        sink.write(JSON.stringify({ type: 'end', error }));
        sink.close();
      }
    }
  }
}

/** NATS itself cuts off a client that stops reading, which then counts as gone. */
export class BusSink implements Sink {
  /** The cursor of the last message that was sent. */
  cursor?: string;
  readonly closed: Promise<void>;
  private isOpen = true;
  private markClosed!: () => void;

  constructor(
    private readonly publisher: ClientPublisher,
    private readonly subject: string,
    private readonly goneSubject: string,
  ) {
    this.closed = new Promise((resolve) => (this.markClosed = resolve));
  }

  write(json: string, cursor?: string): void {
    if (!this.isOpen) return;
    this.cursor = cursor ?? this.cursor;
    this.publisher.send(this.subject, Buffer.from(json), this.goneSubject);
  }

  /** NATS answers in order, so by the end of a flush it has said if nobody listens. */
  async drained(): Promise<void> {
    await this.publisher.connection.flush().catch(() => this.close());
    if (!this.isOpen) throw new ToolgateError('unavailable');
  }

  close(): void {
    this.isOpen = false;
    this.markClosed();
  }
}
