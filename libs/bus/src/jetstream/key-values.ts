import { Kvm, type KV } from '@nats-io/kv';
import type { Nats } from '../connection';
import { unlessMissing } from './streams';

export const BUCKET = 'TOOLGATE';

/** Where release 0.1.0 kept these values, under the same keys. */
export const FORMER_STREAM = 'TOOLGATE_MARKS';
const FORMER_PREFIX = 'toolgate.marks.';

/** A direct read may be answered by a replica that is behind. */
const READ_FROM_LEADER = { allow_direct: false };

/** A name may be empty, which a part of a key may not. */
const keyOf = (group: string, name: string): string => `${group}._${name}`;

/** A few small values that must outlive a restore or a rewrite of the database. */
export class KeyValues {
  private constructor(private readonly bucket: KV) {}

  /** Asks the server nothing, so the bucket may be made later. */
  static async open({ client }: Nats): Promise<KeyValues> {
    return new KeyValues(await new Kvm(client).open(BUCKET, { ...READ_FROM_LEADER }));
  }

  async put(group: string, name: string, value: unknown): Promise<void> {
    await this.bucket.put(keyOf(group, name), JSON.stringify(value));
  }

  /** Stores `value` unless there is one, and answers with what is stored. */
  async putIfAbsent<Value>(group: string, name: string, value: Value): Promise<Value> {
    try {
      await this.bucket.create(keyOf(group, name), JSON.stringify(value));
      return value;
    } catch (error) {
      const stored = await this.get<Value>(group, name);
      if (stored === undefined) throw error;
      return stored;
    }
  }

  async get<Value>(group: string, name: string): Promise<Value | undefined> {
    const entry = await this.bucket.get(keyOf(group, name));
    return entry?.operation === 'PUT' ? entry.json<Value>() : undefined;
  }

  async namesIn(group: string): Promise<string[]> {
    const names: string[] = [];
    for await (const key of await this.bucket.keys(`${group}.*`)) {
      names.push(key.slice(keyOf(group, '').length));
    }
    return names;
  }
}

/** The stream goes last, so that a start which is cut short copies it again. */
async function moveFormerStream({ manager: { streams } }: Nats, bucket: KV): Promise<void> {
  const { state } = await streams.info(FORMER_STREAM, { subjects_filter: '>' });
  for (const subject of Object.keys(state.subjects ?? {})) {
    const message = await streams.getMessage(FORMER_STREAM, { last_by_subj: subject });
    if (message) await bucket.put(subject.slice(FORMER_PREFIX.length), message.data);
  }
  await streams.delete(FORMER_STREAM);
}

export async function ensureBucket(nats: Nats, replicas: number): Promise<void> {
  const bucket = await new Kvm(nats.client).create(BUCKET, { ...READ_FROM_LEADER, replicas });
  // It is missing on all but the first start, or once another replica has moved it.
  await unlessMissing(moveFormerStream(nats, bucket));
}
