import { setTimeout as sleep } from 'node:timers/promises';
import { CALL_STREAM, MARK_STREAM, MARK_SUBJECT, readHead, type Nats } from './streams';

const LOOK_AGAIN_MS = 200;

/** A key may be empty, which a subject's token may not. */
const subjectOf = (group: string, key: string): string => `${MARK_SUBJECT}.${group}._${key}`;

/** A few small values that must not share the database's fate. Each key holds its last one. */
export class Marks {
  constructor(private readonly nats: Nats) {}

  async keep(group: string, key: string, value: unknown): Promise<void> {
    await this.nats.client.publish(subjectOf(group, key), JSON.stringify(value));
  }

  async read<Value>(group: string, key: string): Promise<Value | undefined> {
    const query = { last_by_subj: subjectOf(group, key) };
    return (await this.nats.manager.streams.getMessage(MARK_STREAM, query))?.json<Value>();
  }

  async keysIn(group: string): Promise<string[]> {
    const query = { subjects_filter: `${MARK_SUBJECT}.${group}.*` };
    const { state } = await this.nats.manager.streams.info(MARK_STREAM, query);
    return Object.keys(state.subjects ?? {}).map((each) => each.slice(subjectOf(group, '').length));
  }

  /**
   * Drops the calls that were on the stream before a restore. The first service to come marks
   * where they end, so that a later one drops nothing that has happened since.
   */
  async dropCallsBefore(restoreId: string): Promise<void> {
    const { client, manager } = this.nats;
    const { last } = await readHead(this.nats, CALL_STREAM);
    const onlyIfFirst = { expect: { lastSubjectSequence: 0 } };
    const failure = await client
      .publish(subjectOf('restore', restoreId), JSON.stringify(last), onlyIfFirst)
      .catch((error: unknown) => error);
    const through = await this.read<number>('restore', restoreId);
    if (through === undefined) throw failure;
    if (through > 0) await manager.streams.purge(CALL_STREAM, { seq: through + 1 });
  }

  /** For a service whose NATS user may not drop them itself. */
  async untilDropped(restoreId: string): Promise<void> {
    for (; ; await sleep(LOOK_AGAIN_MS)) {
      const through = await this.read<number>('restore', restoreId);
      if (through === undefined) continue;
      if (through === 0 || (await readHead(this.nats, CALL_STREAM)).first > through) return;
    }
  }
}
