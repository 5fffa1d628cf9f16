import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { documentForm, MAX_OPENAPI_BYTES, type OpenApiSetup } from '@toolgate/contracts/connector';
import { stringifyExact } from '@toolgate/contracts/json';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { messageOf, type AdapterContext } from '../../adapter';

const DOWNLOAD_MS = 60 * SECOND_MS;
const TOO_LARGE = 'it is larger than 32 MiB';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'Toolgate may not read it',
  ERR_BUFFER_TOO_LARGE: TOO_LARGE,
  Z_DATA_ERROR: '"document_gzip" is not gzip data',
};

export function documentUrl({ document }: OpenApiSetup): URL | undefined {
  return documentForm(document) === 'url' ? new URL(document as string) : undefined;
}

function unpack(base64: string): Promise<Buffer> {
  return promisify(gunzip)(Buffer.from(base64, 'base64'), { maxOutputLength: MAX_OPENAPI_BYTES });
}

async function readFileOrCopy(path: string, copy: string | undefined): Promise<Buffer> {
  try {
    if ((await stat(path)).size > MAX_OPENAPI_BYTES) throw new Error(TOO_LARGE);
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT' && copy) return unpack(copy);
    throw error;
  }
}

function readerOf(setup: OpenApiSetup, context: AdapterContext): () => Promise<Buffer> {
  const { document, document_gzip: copy, base_url } = setup;
  const url = documentUrl(setup);
  if (url) {
    const isOnApi = base_url === undefined || new URL(base_url).origin === url.origin;
    const client = context.http({ url: url.href, headers: isOnApi ? setup.headers : {} });
    const request = { maxBytes: MAX_OPENAPI_BYTES, headers: { 'user-agent': 'toolgate' } };
    return async () => (await client.request(request, { deadline: Date.now() + DOWNLOAD_MS })).body;
  }
  if (document === undefined) return () => unpack(copy ?? '');
  if (context.isFromFile && documentForm(document) === 'file') {
    return () => readFileOrCopy(resolve(context.directory ?? '', document as string), copy);
  }
  const text = typeof document === 'string' ? document : stringifyExact(document);
  return () => Promise.resolve(Buffer.from(text));
}

/** Makes a function that reads the document as it is now. */
export function documentReader(
  setup: OpenApiSetup,
  context: AdapterContext,
): () => Promise<Buffer> {
  const read = readerOf(setup, context);
  const name = documentForm(setup.document) === 'file' ? ` ${setup.document as string}` : '';
  return () =>
    read().catch((error: NodeJS.ErrnoException) => {
      const reason = REASONS[error.code ?? ''] ?? messageOf(error).replace(/\.$/, '');
      throw new Error(`Cannot read the OpenAPI document${name}: ${reason}.`);
    });
}
