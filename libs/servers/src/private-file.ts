import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';

/** Writes a file for its owner alone. A crash leaves the old text or the new, never a part. */
export async function writePrivateFile(path: string, text: string): Promise<void> {
  const draft = `${path}.draft`;
  await writeFile(draft, text, { mode: 0o600, flush: true });
  await rename(draft, path);
}

export function newSecret(): string {
  return randomBytes(32).toString('hex');
}

/** The secret in this file, which is generated on first use. */
export async function keptSecret(path: string, generate = newSecret): Promise<string> {
  if (!existsSync(path)) await writePrivateFile(path, generate());
  return (await readFile(path, 'utf8')).trim();
}
