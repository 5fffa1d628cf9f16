import { createReadStream } from 'node:fs';
import { MAX_REQUEST_BYTES } from '@toolgate/contracts/primitives';
import { UsageError } from './usage-error';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

async function readBounded(source: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_REQUEST_BYTES) throw new Error('it is larger than 4 MiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text of a file, or of standard input for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    const bytes = await readBounded(path === '-' ? process.stdin : createReadStream(path));
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    const name = path === '-' ? 'standard input' : path;
    throw new UsageError(`Cannot read ${name}: ${REASONS[code] ?? message}.`);
  }
}
