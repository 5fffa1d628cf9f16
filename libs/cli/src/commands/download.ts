import { pipeline } from 'node:stream/promises';
import type { OperationName, ToolgateClient } from '@toolgate/client';
import type { JsonObject } from '@toolgate/contracts/json';
import { visible } from '../terminal';
import { UsageError } from '../usage-error';

/** A file or a pipe gets the exact text, as it arrives. A terminal gets it made harmless. */
export async function writeDownload(
  client: ToolgateClient,
  operation: OperationName,
  input: JsonObject,
): Promise<void> {
  const file = await client.download(operation, input);
  async function* texts(): AsyncIterable<string> {
    for await (const text of file) {
      yield process.stdout.isTTY ? visible(text.replaceAll('\r', '')) : text;
    }
  }
  await pipeline(texts, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    throw new UsageError(`The export is incomplete (${error.message}). Run the command again.`);
  });
}
