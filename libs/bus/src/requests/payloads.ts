import {
  createInbox,
  headers,
  type Msg,
  type MsgHdrs,
  type NatsConnection,
} from '@nats-io/transport-node';
import { cutIntoChunks } from '@toolgate/durable/chunks';
import type { Nats } from '../connection';
import { MAX_MESSAGE_BYTES } from '../jetstream/streams';

const FETCH_FROM = 'Toolgate-Fetch-From';
const CHUNKS = 'Toolgate-Chunks';
const OFFER_MS = 30_000;
const FETCH_TIMEOUT_MS = 10_000;

export interface Payload {
  data: Uint8Array;
  headers?: MsgHdrs;
}

/**
 * Requests and replies may hold secrets, so a large one cannot go by way of a stream. Its receiver
 * fetches it from the sender instead, a chunk at a time.
 */
export function pack({ connection, inbox: prefix }: Nats, text: string): Payload {
  const bytes = Buffer.from(text);
  if (bytes.length <= MAX_MESSAGE_BYTES) return { data: bytes };

  const chunks = cutIntoChunks(bytes, MAX_MESSAGE_BYTES);
  const inbox = createInbox(prefix);
  const offer = connection.subscribe(inbox, {
    max: chunks.length,
    callback: (error, request) => {
      if (!error) request.respond(chunks[Number(request.string())]);
    },
  });
  const expiry = setTimeout(() => offer.unsubscribe(), OFFER_MS).unref();
  void offer.closed.then(() => clearTimeout(expiry));

  const directions = headers();
  directions.set(FETCH_FROM, inbox);
  directions.set(CHUNKS, String(chunks.length));
  return { data: Buffer.from('chunked'), headers: directions };
}

export async function unpack(connection: NatsConnection, message: Msg): Promise<string> {
  const inbox = message.headers?.get(FETCH_FROM);
  if (!inbox) return message.string();

  const chunks: Uint8Array[] = [];
  for (let index = 0; index < Number(message.headers?.get(CHUNKS)); index += 1) {
    const chunk = await connection.request(inbox, String(index), { timeout: FETCH_TIMEOUT_MS });
    chunks.push(chunk.data);
  }
  return Buffer.concat(chunks).toString();
}
