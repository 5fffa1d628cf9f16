import { CALL_READERS } from '@toolgate/contracts/calls';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import type { Nats } from '../connection';
import { BODY_STREAM, CALL_STREAM, readHead } from '../jetstream/streams';

/** Longer than it takes to publish the message that refers to a stored body. */
const BODY_GRACE_MS = MINUTE_MS;

/** A body's reference is passed on from `requested` to `decided`, and by billing, so it outlives several messages. */
const BODY_HOPS = 4;

/** The bodies that were stored since the round before. */
interface BodyBatch {
  at: number;
  bodies: number;
  calls: number;
  hops: number;
}

/** Removes from the streams what every reader is done with. */
export class Trimmer {
  private previousFloor = 0;
  private lastBody = 0;
  private readonly batches: BodyBatch[] = [];

  constructor(private readonly nats: Nats) {}

  /** `recorded` is the last message that is on record. */
  async runOnce(recorded: number, now: number): Promise<void> {
    const { first, last } = await readHead(this.nats, CALL_STREAM);
    const isEmpty = first > last || last === 0;
    const readers = isEmpty ? [] : CALL_READERS;
    const floors = await Promise.all(readers.map((reader) => this.floorOf(reader, last)));
    const floor = Math.min(recorded, last, ...floors);

    // One round behind, since the gateways' own readers are not durable, so their place is unknown.
    const done = Math.min(floor, this.previousFloor);
    this.previousFloor = floor;
    if (done >= first && done > 0) await this.purge(CALL_STREAM, done);
    await this.trimBodies({ done, last }, now);
  }

  private async floorOf(reader: string, head: number): Promise<number> {
    const info = await this.nats.manager.consumers.info(CALL_STREAM, reader);
    const isIdle = info.num_pending === 0 && info.num_ack_pending === 0;
    return isIdle ? head : info.ack_floor.stream_seq;
  }

  /**
   * A body is still needed while any event refers to it, and handling one event may publish another
   * that does. So a batch is purged only after the readers have caught up `BODY_HOPS` times over.
   */
  private async trimBodies(calls: { done: number; last: number }, now: number): Promise<void> {
    const { last } = await readHead(this.nats, BODY_STREAM);
    if (last !== this.lastBody) this.batches.push({ at: now, bodies: last, calls: 0, hops: 0 });
    this.lastBody = last;
    for (const batch of this.batches) {
      if (now - batch.at < BODY_GRACE_MS || calls.done < batch.calls) continue;
      batch.calls = calls.last;
      batch.hops += 1;
    }
    const spent = this.batches.findLast(({ hops }) => hops > BODY_HOPS);
    if (spent === undefined) return;
    await this.purge(BODY_STREAM, spent.bodies);
    this.batches.splice(0, this.batches.indexOf(spent) + 1);
  }

  private async purge(stream: string, through: number): Promise<void> {
    await this.nats.manager.streams.purge(stream, { seq: through + 1 });
  }
}
