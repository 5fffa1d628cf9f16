// A backup is gzip around frames: one byte for the kind, then a BSON document.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline as connect } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { UsageError } from '@toolgate/cli';
import mongoose from 'mongoose';

export const { BSON } = mongoose.mongo;

export const FRAME = { manifest: 1, collection: 2, document: 3, checksum: 4 };

const PREFIX_BYTES = 5;
const MAX_FRAME_BYTES = 17 * 1024 * 1024;
const WRITE_BYTES = 256 * 1024;

export interface Frame {
  kind: number;
  bson: Uint8Array;
}

export const frameOf = (kind: number, value: object): Frame => ({
  kind,
  bson: BSON.serialize(value),
});

const partsOf = ({ kind, bson }: Frame): Uint8Array[] => [Buffer.of(kind), bson];

export async function writeArchive(
  path: string,
  frames: AsyncIterable<Frame>,
  signal: AbortSignal,
): Promise<void> {
  async function* bytes(): AsyncIterable<Buffer> {
    const hash = createHash('sha256');
    let [parts, length]: [Uint8Array[], number] = [[], 0];
    for await (const frame of frames) {
      parts.push(...partsOf(frame));
      length += frame.bson.length;
      if (length < WRITE_BYTES) continue;
      const joined = Buffer.concat(parts);
      [parts, length] = [[], 0];
      hash.update(joined);
      yield joined;
    }
    const sha256 = hash.update(Buffer.concat(parts)).digest('hex');
    yield Buffer.concat([...parts, ...partsOf(frameOf(FRAME.checksum, { sha256 }))]);
  }
  const file = createWriteStream(path, { flags: 'wx', mode: 0o600, flush: true });
  await pipeline(bytes, createGzip(), file, { signal });
}

async function* framesIn(path: string): AsyncIterable<Frame & { whole: Buffer }> {
  const unzip = createGunzip({ chunkSize: WRITE_BYTES });
  let rest = Buffer.alloc(0);
  // A failure of either stream comes out of the loop.
  for await (const chunk of connect(createReadStream(path), unzip, () => undefined)) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= PREFIX_BYTES) {
      const end = 1 + rest.readUInt32LE(1);
      if (end <= PREFIX_BYTES || end > MAX_FRAME_BYTES) throw new Error('it has another format');
      if (end > rest.length) break;
      yield { kind: rest[0] as number, bson: rest.subarray(1, end), whole: rest.subarray(0, end) };
      rest = rest.subarray(end);
    }
  }
}

/** It fails at the end if the checksum differs, so read it through once before acting on it. */
export async function* readArchive(path: string): AsyncIterable<Frame> {
  const hash = createHash('sha256');
  let stated: unknown;
  try {
    for await (const frame of framesIn(path)) {
      if (frame.kind === FRAME.checksum) {
        stated = BSON.deserialize(frame.bson).sha256;
      } else {
        hash.update(frame.whole);
        yield frame;
      }
    }
    if (stated !== hash.digest('hex')) throw new Error('its checksum is wrong or missing');
  } catch (error) {
    throw new UsageError(`${path} is not a whole Toolgate backup: ${(error as Error).message}.`);
  }
}
