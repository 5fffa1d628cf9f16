import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';
import { Kvm, type KV } from '@nats-io/kv';
import type { Nats } from '../connection';
import { unlessMissing } from './streams';

const BUCKET = 'TOOLGATE';
export const BUCKET_STREAM = `KV_${BUCKET}`;
export const BUCKET_PREFIX = `$KV.${BUCKET}.`;

/** Where release 0.1.0 kept these values, under the same keys. */
export const FORMER_STREAM = 'TOOLGATE_MARKS';
const FORMER_PREFIX = 'toolgate.marks.';

/** A direct read may be answered by a replica that is behind. */
const READ_FROM_LEADER = { allow_direct: false };

/** A name may be empty, which a part of a key may not. */
const keyOf = (group: string, name: string): string => `${group}._${name}`;

/** The keys under `prefix`, as the stream's leader knows them. */
async function keysUnder({ manager }: Nats, stream: string, prefix: string): Promise<string[]> {
  const { state } = await manager.streams.info(stream, { subjects_filter: `${prefix}>` });
  return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
}

/** A few small values that must outlive a restore or a rewrite of the database. */
export class KeyValues {
  private constructor(
    private readonly nats: Nats,
    private readonly bucket: KV,
  ) {}

  /** Asks the server nothing, so the bucket may be made later. */
  static async open(nats: Nats): Promise<KeyValues> {
    return new KeyValues(nats, await new Kvm(nats.client).open(BUCKET, { ...READ_FROM_LEADER }));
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

  /** The client's `keys` would end without an error, and with only some, if its reader stalled. */
  async namesIn(group: string): Promise<string[]> {
    const keys = await keysUnder(this.nats, BUCKET_STREAM, `${BUCKET_PREFIX}${group}.`);
    return keys.map((key) => key.slice('_'.length));
  }
}

const WRITTEN_MEANWHILE: number[] = [
  JetStreamApiCodes.StreamWrongLastSequence,
  JetStreamApiCodes.StreamWrongLastSequenceUnknown,
];

/** The stream goes last, so that a start which is cut short copies it again. */
async function moveFormerStream(nats: Nats, bucket: KV): Promise<void> {
  const { streams } = nats.manager;
  for (const key of await keysUnder(nats, FORMER_STREAM, FORMER_PREFIX)) {
    // A faster replica may finish the move and store a newer value, which must stay.
    const previousSeq = (await bucket.get(key))?.revision ?? 0;
    const message = await streams.getMessage(FORMER_STREAM, { last_by_subj: FORMER_PREFIX + key });
    if (!message) continue;
    await bucket.put(key, message.data, { previousSeq }).catch((error: unknown) => {
      if (!(error instanceof JetStreamApiError && WRITTEN_MEANWHILE.includes(error.code)))
        throw error;
    });
  }
  await streams.delete(FORMER_STREAM);
}

export async function ensureBucket(nats: Nats, replicas: number): Promise<void> {
  const bucket = await new Kvm(nats.client).create(BUCKET, { ...READ_FROM_LEADER, replicas });
  // It is missing on all but the first start, or once another replica has moved it.
  await unlessMissing(moveFormerStream(nats, bucket));
}
