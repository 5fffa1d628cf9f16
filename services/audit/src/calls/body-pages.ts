import { randomHex, type JsonText } from '@toolgate/bus';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { cutIntoChunks } from '@toolgate/durable/chunks';
import { sha256 } from '@toolgate/service';
import { free } from '@toolgate/text';
import type { mongo } from 'mongoose';

/** MongoDB looks for expired documents once a minute, and a read's result must go within the hour. */
const BRIEF_MS = 58 * MINUTE_MS;

/** The workspace's retention setting says how long `long` is. */
export type Retention = 'brief' | 'long';

export const CHUNK_BYTES = 256 * 1024;
export const SALT_LENGTH = 24;

export interface Chunk {
  /** `<page>:<index>` */
  _id: string;
  workspace: string;
  expires_at?: Date;
  kept_at?: Date;
  /** Raised by each erasure in it, so that concurrent erasures cannot undo each other. */
  blanked?: number;
  data: Buffer | mongo.Binary;
}

type NewChunk = Omit<Chunk, 'data'> & { data: Buffer };

interface KeptBody {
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

export function chunksOf(
  { id, workspace, retention, content }: Page<Buffer>,
  now: number,
): NewChunk[] {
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

  /** A large body comes as a buffer. It gets a page of its own, and the buffer is freed. */
  add(workspace: string, retention: Retention, body: JsonText): KeptBody {
    if (typeof body !== 'string') return this.addAlone(workspace, retention, body);
    let page = this.shared[retention].get(workspace);
    if (page === undefined) {
      page = { id: this.nextId(), workspace, retention, content: [], bytes: 0 };
      this.shared[retention].set(workspace, page);
    }
    const salted = randomHex(SALT_LENGTH) + body;
    const bytes = Buffer.byteLength(salted);
    const place = `${page.id}:${page.bytes}:${bytes}`;
    page.content.push(salted);
    page.bytes += bytes;
    return { place, digest: sha256(salted) };
  }

  /** Gives every page as chunks, and empties this. */
  takeChunks(now: number): NewChunk[] {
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

  private addAlone(workspace: string, retention: Retention, bytes: Buffer): KeptBody {
    const content = Buffer.concat([Buffer.from(randomHex(SALT_LENGTH)), bytes]);
    free(bytes);
    const id = this.nextId();
    this.single.push({ id, workspace, retention, content });
    return { place: `${id}:0:${content.length}`, digest: sha256(content) };
  }
}

/** The chunks that a body lies in, and where in them. */
export function locate(place: string): { ids: string[]; start: number; bytes: number } {
  const [page, from, length] = place.split(':');
  const [offset, bytes] = [Number(from), Number(length)];
  const first = Math.floor(offset / CHUNK_BYTES);
  const ids: string[] = [];
  for (let index = first; index * CHUNK_BYTES < offset + bytes; index += 1) {
    ids.push(`${page}:${index}`);
  }
  return { ids, start: offset - first * CHUNK_BYTES, bytes };
}
