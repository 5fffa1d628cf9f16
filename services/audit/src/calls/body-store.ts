import { cutIntoChunks, randomHex } from '@toolgate/bus';
import { MINUTE_MS } from '@toolgate/contracts';
import { Schema, sha256, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';

/** MongoDB looks for expired documents once a minute, and a read's result must go within the hour. */
const BRIEF_MS = 58 * MINUTE_MS;

/** How long `long` is, is the workspace's setting. */
export type Retention = 'brief' | 'long';

const CHUNK_BYTES = 256 * 1024;
const SALT_LENGTH = 24;

/** A larger body is a page by itself, which saves copying it. */
const MAX_SHARING_LENGTH = 32 * 1024;

interface Chunk {
  /** `<page>:<index>` */
  _id: string;
  workspace: string;
  expires_at?: Date;
  kept_at?: Date;
  /** Counts its blankings, so that one cannot undo another. */
  blanked?: number;
  data: Buffer | mongo.Binary;
}

export interface KeptBody {
  /** `<page>:<offset>:<bytes>` */
  place: string;
  /** Salted. The salt is erased with the body, after which nothing can be guessed from this. */
  digest: string;
}

interface Page<Content> {
  id: string;
  workspace: string;
  retention: Retention;
  content: Content;
}

type SharedPage = Page<string[]> & { bytes: number };

function chunksOf({ id, workspace, retention, content }: Page<Buffer>, now: number): Chunk[] {
  const lifetime =
    retention === 'brief' ? { expires_at: new Date(now + BRIEF_MS) } : { kept_at: new Date(now) };
  return cutIntoChunks(content, CHUNK_BYTES).map((data, index) => ({
    _id: `${id}:${index}`,
    workspace,
    ...lifetime,
    data,
  }));
}

/** Lays one commit's bodies end to end, so that thousands of them cost a few documents. */
export class BodyPages {
  private readonly shared = {
    brief: new Map<string, SharedPage>(),
    long: new Map<string, SharedPage>(),
  };
  private readonly single: Page<Buffer>[] = [];
  private count = 0;

  constructor(private readonly idPrefix: string) {}

  add(workspace: string, retention: Retention, text: string): KeptBody {
    if (text.length > MAX_SHARING_LENGTH) return this.addAlone(workspace, retention, text);
    let page = this.shared[retention].get(workspace);
    if (page === undefined) {
      page = { id: this.nextId(), workspace, retention, content: [], bytes: 0 };
      this.shared[retention].set(workspace, page);
    }
    const salted = randomHex(SALT_LENGTH) + text;
    const bytes = Buffer.byteLength(salted);
    const place = `${page.id}:${page.bytes}:${bytes}`;
    page.content.push(salted);
    page.bytes += bytes;
    return { place, digest: sha256(salted) };
  }

  /** Leaves no page behind. */
  takeChunks(now: number): Chunk[] {
    const pages = this.single.splice(0);
    for (const shared of Object.values(this.shared)) {
      for (const page of shared.values()) {
        pages.push({ ...page, content: Buffer.from(page.content.join('')) });
      }
      shared.clear();
    }
    return pages.flatMap((page) => chunksOf(page, now));
  }

  private nextId(): string {
    return `${this.idPrefix}-${(this.count += 1)}`;
  }

  private addAlone(workspace: string, retention: Retention, text: string): KeptBody {
    const content = Buffer.allocUnsafe(SALT_LENGTH + Buffer.byteLength(text));
    content.write(randomHex(SALT_LENGTH));
    content.write(text, SALT_LENGTH);
    const id = this.nextId();
    this.single.push({ id, workspace, retention, content });
    return { place: `${id}:0:${content.length}`, digest: sha256(content) };
  }
}

/** The chunks that a body lies in, and where in them. */
function locate(place: string): { ids: string[]; start: number; bytes: number } {
  const [page, from, length] = place.split(':');
  const [offset, bytes] = [Number(from), Number(length)];
  const first = Math.floor(offset / CHUNK_BYTES);
  const ids: string[] = [];
  for (let index = first; index * CHUNK_BYTES < offset + bytes; index += 1) {
    ids.push(`${page}:${index}`);
  }
  return { ids, start: offset - first * CHUNK_BYTES, bytes };
}

function textIn(
  data: Buffer,
  { start, bytes }: { start: number; bytes: number },
): string | undefined {
  const isBlank = data[start] === 0;
  return isBlank ? undefined : data.toString('utf8', start + SALT_LENGTH, start + bytes);
}

/** Arguments and results, as exact JSON text, apart from the record and with their own retention. */
export class BodyStore {
  private constructor(private readonly chunks: mongo.Collection<Chunk>) {}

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
    const chunks = pages.takeChunks(now);
    if (chunks.length === 0) return;
    await this.chunks.insertMany(chunks, { writeConcern: { w: 'majority', journal: false } });
  }

  /** Removes the pages of a commit that was never made. */
  async discard(idPrefix: string, session?: mongo.ClientSession): Promise<void> {
    await this.chunks.deleteMany({ _id: { $gt: idPrefix, $lt: `${idPrefix}~` } }, { session });
  }

  /** Answers with nothing once the body is no longer kept. */
  async read(place: string | undefined): Promise<string | undefined> {
    if (place === undefined) return undefined;
    const { ids, start, bytes } = locate(place);
    const kept = { _id: { $in: ids }, expires_at: { $not: { $lte: new Date() } } };
    const found = await this.chunks.find(kept, { promoteBuffers: true }).toArray();
    if (found.length < ids.length) return undefined;
    const byId = new Map(found.map(({ _id, data }) => [_id, data as Buffer]));
    const joined = Buffer.concat(ids.map((id) => byId.get(id) as Buffer));
    return textIn(joined, { start, bytes });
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
      else if (!wanted.get(id)?.push({ index, start, bytes })) {
        wanted.set(id, [{ index, start, bytes }]);
      }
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
  async blank(place: string): Promise<void> {
    const { ids, start, bytes } = locate(place);
    for (const [index, _id] of ids.entries()) {
      const from = start - index * CHUNK_BYTES;
      await this.blankIn(_id, Math.max(from, 0), from + bytes);
    }
  }

  async removeKeptBefore(workspace: string, instant: number): Promise<void> {
    await this.chunks.deleteMany({ workspace, kept_at: { $lt: new Date(instant) } });
  }

  private async blankIn(_id: string, from: number, to: number): Promise<void> {
    for (;;) {
      const chunk = await this.chunks.findOne({ _id }, { promoteBuffers: true });
      if (chunk === null) return;
      const data = chunk.data as Buffer;
      data.fill(0, from, Math.min(to, data.length));
      const unchanged = { _id, blanked: chunk.blanked ?? { $exists: false } };
      const update = { $set: { data }, $inc: { blanked: 1 } };
      if ((await this.chunks.updateOne(unchanged, update)).matchedCount > 0) return;
    }
  }
}
