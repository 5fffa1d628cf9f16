import { cutIntoChunks } from '@toolgate/durable/chunks';
import { firstCome, Schema, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { idIn } from '../ledger/documents';

const CHUNK_BYTES = 8 * 1024 * 1024;

interface Chunk {
  _id: string;
  workspace: string;
  bytes: Buffer;
  /** How many chunks the result has. */
  count: number;
}

/** The results that were paid for. They stay until their workspace is deleted. */
export class KeptResults {
  private readonly insert: (chunk: Chunk) => Promise<Chunk>;

  constructor(private readonly chunks: mongo.Collection<Chunk>) {
    this.insert = firstCome(chunks);
  }

  static async open(database: Database): Promise<KeptResults> {
    const schema = new Schema<Chunk>(
      { _id: String, workspace: { type: String, index: true } },
      { strict: false },
    );
    return new KeptResults(await database.bulkCollection('results', schema));
  }

  async keep(workspace: string, callId: string, json: string): Promise<void> {
    const parts = cutIntoChunks(Buffer.from(json), CHUNK_BYTES);
    await Promise.all(
      parts.map((bytes, index) => {
        const _id = idIn(workspace, `${callId}/${index}`);
        return this.insert({ _id, workspace, bytes, count: parts.length });
      }),
    );
  }

  async erase(workspace: string, callId: string): Promise<void> {
    const prefix = idIn(workspace, `${callId}/`);
    await this.chunks.deleteMany({ _id: { $gt: prefix, $lt: `${prefix}~` } });
  }

  async read(workspace: string, callId: string): Promise<string | undefined> {
    const parts: Buffer[] = [];
    for (let count = 1; parts.length < count;) {
      const _id = idIn(workspace, `${callId}/${parts.length}`);
      const chunk = await this.chunks.findOne({ _id }, { promoteBuffers: true });
      if (chunk === null) return undefined;
      parts.push(chunk.bytes);
      count = chunk.count;
    }
    return Buffer.concat(parts).toString();
  }
}
