import { setTimeout as sleep } from 'node:timers/promises';
import type { Nats } from '../connection';
import type { KeyValues } from '../jetstream/key-values';
import { CALL_STREAM, readHead, unlessMissing } from '../jetstream/streams';

const LOOK_AGAIN_MS = 200;

/** For each restore, the last message that was on the call stream before it. */
const LAST_BEFORE = 'restore';

/** A restored database must not be given the calls that were on the stream before the restore. */
export class Restores {
  constructor(
    private readonly nats: Nats,
    private readonly keyValues: KeyValues,
  ) {}

  /** The first service to come notes where they end, so that a later one drops no newer call. */
  async dropCallsBefore(restoreId: string): Promise<void> {
    const { last } = await readHead(this.nats, CALL_STREAM);
    const through = await this.keyValues.putIfAbsent(LAST_BEFORE, restoreId, last);
    if (through > 0) await this.nats.manager.streams.purge(CALL_STREAM, { seq: through + 1 });
  }

  /** For a service whose NATS user may neither drop them nor make the bucket. */
  async untilDropped(restoreId: string): Promise<void> {
    for (; ; await sleep(LOOK_AGAIN_MS)) {
      const through = await unlessMissing(this.keyValues.get<number>(LAST_BEFORE, restoreId));
      if (through === undefined) continue;
      if (through === 0 || (await readHead(this.nats, CALL_STREAM)).first > through) return;
    }
  }
}
