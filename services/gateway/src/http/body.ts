import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { PartOf } from '@toolgate/contracts/json';
import { MAX_REQUEST_BYTES } from '@toolgate/contracts/primitives';
import { parseJsonText } from '@toolgate/text';

const UTF8 = new TextDecoder();

function tooLarge(maxBytes: number): ToolgateError {
  return new ToolgateError('too_large', {
    why: `The body is larger than ${maxBytes / 2 ** 20} MiB.`,
  });
}

function readChunks(request: IncomingMessage, maxBytes: number): Promise<Buffer[]> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > maxBytes) {
      return reject(tooLarge(maxBytes));
    }
    const chunks: Buffer[] = [];
    let bytes = 0;
    // The rest of a large body is read and dropped, or the caller would miss the answer.
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= maxBytes) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) reject(tooLarge(maxBytes));
    });
    request.on('end', () => resolve(chunks));
    request.on('error', () =>
      reject(new ToolgateError('malformed_json', { why: 'The body was cut off.' })),
    );
  });
}

export async function readBytes(
  request: IncomingMessage,
  maxBytes = MAX_REQUEST_BYTES,
): Promise<Buffer> {
  // Emptied, since the request's listeners would keep the chunks until the call is answered.
  const chunks = (await readChunks(request, maxBytes)).splice(0);
  return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
}

export function parseBody(bytes: Uint8Array, passedOn?: PartOf): unknown {
  if (!isUtf8(bytes)) throw new ToolgateError('malformed_json');
  return parseJsonText(UTF8.decode(bytes), passedOn);
}

/** An empty body counts as `{}`. The content type is not looked at: forgery is told by origin. */
export async function readJson(request: IncomingMessage, passedOn?: PartOf): Promise<unknown> {
  const bytes = await readBytes(request);
  return bytes.length === 0 ? {} : parseBody(bytes, passedOn);
}
