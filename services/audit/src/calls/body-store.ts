import { setImmediate } from 'node:timers/promises';
import { randomHex } from '@toolgate/bus';
import { addTo } from '@toolgate/contracts/primitives';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import { Schema, type Database } from '@toolgate/service';
import { free } from '@toolgate/text';
import type { mongo } from 'mongoose';
import {
  CHUNK_BYTES,
  chunksOf,
  locate,
  SALT_LENGTH,
  type BodyPages,
  type Chunk,
} from './body-pages';

/**
 * The driver copies what it inserts twice. Small inserts, each begun by itself, leave copies that
 * are garbage at once. Those of a large one would stay until a full collection.
 */
const INSERT_BYTES = 1024 * 1024;

function textIn(
  data: Buffer,
  { start, bytes }: { start: number; bytes: number },
): string | undefined {
  const isBlank = data[start] === 0;
  return isBlank ? undefined : data.toString('utf8', start + SALT_LENGTH, start + bytes);
}

/** Arguments and results as exact JSON text, stored apart from the calls with their own retention. */
export class BodyStore {
  constructor(private readonly chunks: mongo.Collection<Chunk>) {}

  static async open(database: Database): Promise<BodyStore> {
    const schema = new Schema<Chunk>({
      _id: String,
      workspace: String,
      expires_at: { type: Date, expires: 0, sparse: true },
      kept_at: Date,
      data: Buffer,
    }).index({ workspace: 1, kept_at: 1 });
    return new BodyStore(await database.bulkCollection('bodies', schema));
  }

  /** Not journaled by itself: the commit that refers to these comes later, and is. */
  async write(pages: BodyPages, now: number): Promise<void> {
    const inserts = cutIntoBatches(pages.takeChunks(now), INSERT_BYTES, ({ data }) => data.length);
    // All are waited for, or one could store its chunks after a failed commit has discarded them.
    const outcomes = await Promise.allSettled(
      inserts.map(async (chunks, index) => {
        if (index > 0) await setImmediate();
        await this.insert(chunks);
        for (const { data } of chunks) free(data);
      }),
    );
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }

  /** Removes the pages of a commit that was never made. */
  async discard(idPrefix: string, session?: mongo.ClientSession): Promise<void> {
    await this.chunks.deleteMany({ _id: { $gt: idPrefix, $lt: `${idPrefix}~` } }, { session });
  }

  /** Answers with nothing once the body is no longer kept. */
  async read(place: string | undefined): Promise<string | undefined> {
    if (place === undefined) return undefined;
    const salted = await this.readSalted(place, { expires_at: { $not: { $lte: new Date() } } });
    return salted && textIn(salted, { start: 0, bytes: salted.length });
  }

  /** The first of these bodies, up to about `maxBytes`, with each chunk fetched once. */
  async readMany(
    workspace: string,
    places: string[],
    maxBytes: number,
  ): Promise<(string | null)[]> {
    const texts: (string | null)[] = [];
    const wanted = new Map<string, { index: number; start: number; bytes: number }[]>();
    let room = maxBytes;
    for (const place of places) {
      if (room <= 0) break;
      const index = texts.push(null) - 1;
      if (place === '') continue;
      const { ids, start, bytes } = locate(place);
      const id = ids[0] as string;
      room -= bytes;
      if (ids.length > 1) texts[index] = (await this.read(place)) ?? null;
      else addTo(wanted, id, { index, start, bytes });
    }
    const filter = { _id: { $in: [...wanted.keys()] }, workspace };
    for await (const { _id, data } of this.chunks.find(filter, {
      promoteBuffers: true,
      hint: { _id: 1 },
    })) {
      for (const body of wanted.get(_id) ?? []) {
        texts[body.index] = textIn(data as Buffer, body) ?? null;
      }
    }
    return texts;
  }

  /** Overwrites a body and its salt with zeros, and leaves its neighbours where they are. */
  async blank(place: string, session?: mongo.ClientSession): Promise<void> {
    const { ids, start, bytes } = locate(place);
    for (const [index, _id] of ids.entries()) {
      const from = start - index * CHUNK_BYTES;
      await this.blankIn(_id, Math.max(from, 0), from + bytes, session);
    }
  }

  /** Moves a brief body, with its salt, to a lasting page. Answers with its new place, if it is there. */
  async keepLonger(
    { workspace, place, keptAt }: { workspace: string; place: string; keptAt: number },
    session: mongo.ClientSession,
  ): Promise<string | undefined> {
    const content = await this.readSalted(place, { expires_at: { $exists: true } });
    if (content === undefined) return undefined;
    const id = randomHex(16);
    const page = { id, workspace, retention: 'long', content } as const;
    await this.chunks.insertMany(chunksOf(page, keptAt), { session });
    await this.blank(place, session);
    return `${id}:0:${content.length}`;
  }

  async removeKeptBefore(workspace: string, instant: number): Promise<void> {
    await this.chunks.deleteMany({ workspace, kept_at: { $lt: new Date(instant) } });
  }

  /**
   * `insertMany` would copy the chunks twice more, and keep one copy until it has an answer. The
   * driver does not retry this, so a failover fails the commit, which is then made anew.
   */
  private async insert(documents: Chunk[]): Promise<void> {
    const { db, collectionName } = this.chunks;
    const writeConcern = { w: 'majority', j: false };
    const answer = await db.command({ insert: collectionName, documents, writeConcern });
    const error = answer.writeErrors?.[0] ?? answer.writeConcernError;
    if (error) throw new Error(`Bodies were not stored: ${error.errmsg}`);
  }

  private async readSalted(place: string, kept: mongo.Filter<Chunk>): Promise<Buffer | undefined> {
    const { ids, start, bytes } = locate(place);
    const filter = { _id: { $in: ids }, ...kept };
    const found = await this.chunks.find(filter, { promoteBuffers: true }).toArray();
    if (found.length < ids.length) return undefined;
    const byId = new Map(found.map(({ _id, data }) => [_id, data as Buffer]));
    return Buffer.concat(ids.map((id) => byId.get(id) as Buffer)).subarray(start, start + bytes);
  }

  private async blankIn(
    _id: string,
    from: number,
    to: number,
    session?: mongo.ClientSession,
  ): Promise<void> {
    for (;;) {
      const chunk = await this.chunks.findOne({ _id }, { promoteBuffers: true, session });
      if (chunk === null) return;
      const data = chunk.data as Buffer;
      data.fill(0, from, Math.min(to, data.length));
      const unchanged = { _id, blanked: chunk.blanked ?? { $exists: false } };
      const update = { $set: { data }, $inc: { blanked: 1 } };
      if ((await this.chunks.updateOne(unchanged, update, { session })).matchedCount > 0) return;
    }
  }
}
