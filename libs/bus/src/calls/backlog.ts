import { CALL_READERS, type CallReader } from '@toolgate/contracts/calls';
import type { Nats } from '../connection';
import { BODY_STREAM, CALL_STREAM } from '../jetstream/streams';

/** In messages, each of which may hold many calls. */
export interface ReaderBacklog {
  reader: CallReader;
  waiting: number;
  inProgress: number;
}

export class Backlog {
  constructor(private readonly nats: Nats) {}

  ofReaders(): Promise<ReaderBacklog[]> {
    return Promise.all(
      CALL_READERS.map(async (reader) => {
        const info = await this.nats.manager.consumers.info(CALL_STREAM, reader);
        return { reader, waiting: info.num_pending, inProgress: info.num_ack_pending };
      }),
    );
  }

  /** Of the calls and of their large bodies. */
  async streamBytes(): Promise<number> {
    const { streams } = this.nats.manager;
    const [calls, bodies] = await Promise.all([
      streams.info(CALL_STREAM),
      streams.info(BODY_STREAM),
    ]);
    return calls.state.bytes + bodies.state.bytes;
  }
}
