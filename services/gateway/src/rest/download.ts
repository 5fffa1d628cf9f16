import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Download, FilePart } from '@toolgate/contracts/operation';

/** Streams a file, one part at a time. A fault after the first part cuts the connection. */
export async function sendDownload(
  response: ServerResponse,
  { mediaType, filename }: Download,
  readPart: (cursor?: unknown) => Promise<unknown>,
): Promise<void> {
  let part = (await readPart()) as FilePart;
  response.writeHead(200, {
    'content-type': `${mediaType}; charset=utf-8`,
    'content-disposition': `attachment; filename="${filename}"`,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  });
  async function* texts(): AsyncIterable<string> {
    yield part.text;
    while (part.next_cursor !== null) {
      part = (await readPart(part.next_cursor)) as FilePart;
      yield part.text;
    }
  }
  await pipeline(texts, response);
}
