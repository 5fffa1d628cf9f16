import { dirname } from 'node:path';
import { envFileOf, type Config } from '@toolgate/contracts/config';
import { readText } from '../read-text';
import { attachDocuments } from './documents';
import type { ConfigCheck } from './parse';

export async function readConfig(path: string, checks?: ConfigCheck[]): Promise<Config> {
  // Most commands read no YAML, and start sooner without its parser.
  const { parseConfig } = await import('./parse');
  const { readEnvFile } = await import('./env-file');
  const variables = { ...(await readEnvFile(envFileOf(path))), ...process.env };
  const config = parseConfig(await readText(path), variables, path, checks);
  return attachDocuments(config, dirname(path));
}
