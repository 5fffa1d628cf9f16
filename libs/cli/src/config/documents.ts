import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Config } from '@toolgate/contracts/config';
import { documentForm, MAX_OPENAPI_BYTES } from '@toolgate/contracts/connector';

/** Packs each OpenAPI file into the configuration, for a connector on another machine. */
export async function attachDocuments(config: Config, directory: string): Promise<Config> {
  for (const { openapi } of config.connections) {
    if (typeof openapi?.document !== 'string' || documentForm(openapi.document) !== 'file') {
      continue;
    }
    const path = resolve(directory, openapi.document);
    // The file may be on the connector's machine alone. If not, the connection says what is wrong.
    const file = await stat(path).catch(() => undefined);
    if (!file?.isFile() || file.size > MAX_OPENAPI_BYTES) continue;
    const bytes = await readFile(path).catch(() => undefined);
    if (bytes) openapi.document_gzip = gzipSync(bytes).toString('base64');
  }
  return config;
}
