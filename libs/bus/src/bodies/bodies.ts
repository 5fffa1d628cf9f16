import { headers } from '@nats-io/transport-node';
import { cutIntoChunks } from '@toolgate/durable/chunks';
import { copyOf, free, toUtf8 } from '@toolgate/text';
import type { Nats } from '../connection';
import { randomHex } from '../ids';
import type { Publisher } from '../jetstream/publisher';
import { RecentBodies } from './recent-bodies';
import { BODY_STREAM, BODY_SUBJECT, MAX_MESSAGE_BYTES } from '../jetstream/streams';

/** Past this, carrying a body to each reader of its call costs more than storing it apart. */
const MAX_INLINE_CHARACTERS = 32 * 1024;
const ID_HEADER = 'Toolgate-Body';

export interface BodyReference {
  id: string;
  sequences: number[];
  bytes: number;
}

/** JSON text on one line, or where to fetch it. Pass a body on as it is, and read it only if needed. */
export type Body = string | BodyReference;

/** JSON text, or the UTF-8 bytes of a long one that need not be read. `toString` gives either as text. */
export type JsonText = string | Buffer;

export function isTooLargeToInline(body: Body | undefined): body is string {
  return typeof body === 'string' && body.length > MAX_INLINE_CHARACTERS;
}

export function encodeBody(body: Body | undefined): string {
  return typeof body === 'object' ? `@${JSON.stringify(body)}` : (body ?? '');
}

export function decodeBody(line: string): Body | undefined {
  if (line === '') return undefined;
  return line.startsWith('@') ? (JSON.parse(line.slice(1)) as BodyReference) : line;
}

/** Keeps large bodies in a stream of their own, off the messages that calls share. */
export class Bodies {
  private readonly recent = new RecentBodies();

  constructor(
    private readonly nats: Nats,
    private readonly publisher: Publisher,
  ) {}

  store(text: string): Promise<BodyReference> {
    return this.prepare(text)();
  }

  /** Gives a step that stores the text, and may be run again if it fails. It keeps only the bytes. */
  prepare(text: string): () => Promise<BodyReference> {
    const bytes = toUtf8([text]);
    return () => this.storeBytes(bytes);
  }

  private async storeBytes(bytes: Buffer): Promise<BodyReference> {
    const id = randomHex(24);
    const sequences: number[] = [];
    for (const chunk of cutIntoChunks(bytes, MAX_MESSAGE_BYTES)) {
      const idHeader = headers();
      idHeader.set(ID_HEADER, id);
      sequences.push(await this.publisher.publish(BODY_SUBJECT, chunk, idHeader));
    }
    this.recent.keep(id, bytes, Date.now());
    const reference = { id, sequences, bytes: bytes.length };
    free(bytes);
    return reference;
  }

  async read(body: Body | undefined): Promise<string> {
    const text = await this.readIfKept(body);
    if (text === undefined) throw new Error('The body is not on the bus.');
    return text;
  }

  /** Answers with nothing if trying again would not help. */
  async readIfKept(body: Body | undefined): Promise<string | undefined> {
    if (typeof body !== 'object') return body;
    return (this.recent.find(body.id) ?? (await this.fetch(body)))?.toString();
  }

  /** The same, but a large body stays bytes, which are the caller's own. */
  async readToPassOn(body: Body | undefined): Promise<JsonText | undefined> {
    if (typeof body !== 'object') return body;
    const recent = this.recent.find(body.id);
    return recent ? copyOf(recent) : this.fetch(body);
  }

  private async fetch(body: BodyReference): Promise<Buffer | undefined> {
    const chunks: Uint8Array[] = [];
    for (const seq of body.sequences) {
      const chunk = await this.nats.manager.direct.getMessage(BODY_STREAM, { seq });
      // The id tells this body from another that took its place in a stream made anew.
      if (chunk === null || chunk.header.get(ID_HEADER) !== body.id) return undefined;
      chunks.push(chunk.data);
    }
    return Buffer.concat(chunks);
  }
}
