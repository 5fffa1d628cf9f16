import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Config } from '@toolgate/contracts/config';
import { documentForm, MAX_OPENAPI_BYTES } from '@toolgate/contracts/connector';
import { readText } from '../read-text';
import type { ConfigCheck } from './parse';

/** Packs each OpenAPI file into the configuration, for a connector on another machine. */
async function attachDocuments(config: Config, directory: string): Promise<Config> {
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

export async function readConfig(path: string, checks?: ConfigCheck[]): Promise<Config> {
  // Most commands read no YAML, and start sooner without its parser.
  const { parseConfig } = await import('./parse');
  const { variablesFor } = await import('./env-file');
  const variables = await variablesFor(path);
  const config = parseConfig(await readText(path), variables, path, checks);
  return attachDocuments(config, dirname(path));
}
