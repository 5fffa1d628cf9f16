import { setTimeout as sleep } from 'node:timers/promises';
import { AckPolicy, DeliverPolicy, type ConsumerInfo, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { hedged } from '../concurrency/hedge';
import { randomHex } from '../ids';
import type { Nats, Stop } from '../connection';
import { ASK_AGAIN_MS, pullOptionsFor } from './streams';

const RETRY_MS = 250;

/** Left alone, the server drops a consumer that has been idle for this long. */
const IDLE_MS = 30_000;

/** With rare heartbeats, a process that was suspended would be slow to notice a dropped consumer. */
const EMBEDDED_IDLE_MS = DAY_MS;

interface Start {
  stream: string;
  sequence: number;
  filter?: string;
}

/**
 * Reads through a consumer that lives in one server's memory, and replaces it after a gap, missed
 * heartbeats or a reconnection. The client's ordered consumer waits to be told that the old one is
 * gone, which a cluster never says of one on a dead node.
 */
class Follower {
  private sequence: number;
  private isStopped = false;
  /** Unset while a consumer is being made. */
  private dropConsumer?: Stop;

  constructor(
    private readonly nats: Nats,
    private readonly from: Start,
    private readonly onMessage: (message: JsMsg) => void,
  ) {
    this.sequence = from.sequence;
  }

  async open(): Promise<void> {
    const info = await hedged(ASK_AGAIN_MS, () => this.addConsumer());
    const consumer = this.nats.client.consumers.getConsumerFromInfo(info);
    let delivered = 0;
    const messages = await consumer.consume({
      ...pullOptionsFor(this.nats),
      callback: (message) => {
        if (message.info.deliverySequence !== (delivered += 1)) return this.replace();
        this.sequence = message.seq;
        this.onMessage(message);
      },
    });
    const drop = (): void => {
      messages.stop();
      consumer.delete().catch(() => undefined);
    };
    if (this.isStopped) return drop();
    this.dropConsumer = drop;
    this.nats.onReconnect.add(this.replace);
    void (async () => {
      for await (const { type } of messages.status()) if (type === 'heartbeats_missed') break;
      if (this.dropConsumer === drop) this.replace();
    })();
  }

  readonly stop = (): void => {
    this.isStopped = true;
    this.drop();
  };

  private drop(): void {
    this.nats.onReconnect.delete(this.replace);
    this.dropConsumer?.();
    this.dropConsumer = undefined;
  }

  private readonly replace = (): void => {
    if (this.dropConsumer === undefined) return;
    this.drop();
    void this.reopen();
  };

  private async reopen(): Promise<void> {
    const { connection, log } = this.nats;
    while (!this.isStopped && !connection.isClosed()) {
      try {
        return await this.open();
      } catch (err) {
        log.debug({ err, stream: this.from.stream }, 'A stream cannot be followed yet');
        await sleep(RETRY_MS);
      }
    }
  }

  private addConsumer(): Promise<ConsumerInfo> {
    return this.nats.manager.consumers.add(this.from.stream, {
      name: randomHex(24),
      filter_subject: this.from.filter,
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: this.sequence + 1,
      ack_policy: AckPolicy.None,
      inactive_threshold: nanos(this.nats.isEmbedded ? EMBEDDED_IDLE_MS : IDLE_MS),
      num_replicas: 1,
      mem_storage: true,
    });
  }
}

/** Reads a stream in order from just after `sequence`, for this process alone. */
export async function followStream(
  nats: Nats,
  from: Start,
  onMessage: (message: JsMsg) => void,
): Promise<Stop> {
  const follower = new Follower(nats, from, onMessage);
  await follower.open();
  return follower.stop;
}
