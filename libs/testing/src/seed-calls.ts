import { randomUUID } from 'node:crypto';
import type { JsonObject } from '@toolgate/contracts/json';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import type { mongo } from 'mongoose';

const SALT_LENGTH = 24;

const randomHex = (length: number): string => randomUUID().replaceAll('-', '').slice(0, length);

/** About what one commit of a moderately busy record holds. */
const CALLS_PER_PAGE = 50;

export interface SeededCall {
  agent: string;
  tool: string;
  received_at: number;
  /** The arguments, unless they are no longer kept. */
  json?: string;
  fields?: JsonObject;
}

/** Writes calls that succeeded straight into the audit service's collections, as it lays them out. */
export async function seedCalls(
  database: mongo.Db,
  workspace: string,
  calls: SeededCall[],
): Promise<void> {
  const records: mongo.Document[] = [];
  const chunks: mongo.Document[] = [];
  for (const batch of cutIntoBatches(calls, CALLS_PER_PAGE)) {
    const page = randomHex(20);
    let text = '';
    for (const { json, fields, ...call } of batch) {
      const salted = json === undefined ? '' : randomHex(SALT_LENGTH) + json;
      const place = `${page}:${Buffer.byteLength(text)}:${Buffer.byteLength(salted)}`;
      text += salted;
      const at = call.received_at;
      records.push({
        _id: `${workspace} call_${at.toString(36).padStart(9, '0')}${randomHex(15)}`,
        ...{ workspace, ...call, door: 'rest', trace_id: randomHex(32), connection: 'notes' },
        ...{ status: 'succeeded', decision: 'run', decided_at: at, sent_at: at, ended_at: at },
        arguments: json === undefined ? `${randomHex(20)}:0:40` : place,
        ...fields,
      });
    }
    chunks.push({ _id: `${page}:0`, workspace, kept_at: new Date(), data: Buffer.from(text) });
  }
  await database.collection('audit_calls').insertMany(records);
  await database.collection('audit_bodies').insertMany(chunks);
}
