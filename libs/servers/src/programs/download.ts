import { createHash } from 'node:crypto';
import { chmod, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Response } from 'undici';
import { findUnpacked, run, type OnProgress } from './commands';
import type { Platform, Program } from './table';

/** Short, so that a machine that is offline soon moves on to the next source. */
const FIRST_ANSWER_TIMEOUT_MS = 8000;
const STALL_TIMEOUT_MS = 30_000;
const PROGRESS_STEP_BYTES = 20e6;

function thisPlatform(): Platform {
  const { platform: os, arch } = process;
  if ((os === 'linux' || os === 'darwin') && (arch === 'x64' || arch === 'arm64')) {
    return { os, arch };
  }
  throw new Error(`there is no build for ${os} on ${arch}`);
}

function checksumOf(file: string, checksums: string): string {
  for (const line of checksums.split('\n')) {
    const [, checksum, listed] = /^([0-9a-f]{64})\s+\*?(\S+)/i.exec(line) ?? [];
    if (checksum && listed && basename(listed) === file) return checksum.toLowerCase();
  }
  throw new Error(`no checksum is published for ${file}`);
}

/** Saves the body and gives its SHA-256. */
async function save(response: Response, path: string, onProgress: OnProgress): Promise<string> {
  const hash = createHash('sha256');
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
  const size = Number(response.headers.get('content-length'));
  const ofTotal = size ? ` of ${megabytes(size)}` : '';

  async function* chunks(): AsyncGenerator<Uint8Array> {
    let received = 0;
    let reported = 0;
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      received += chunk.length;
      if (received - reported >= PROGRESS_STEP_BYTES) {
        reported = received;
        onProgress(`  ${megabytes(received)}${ofTotal} MB`);
      }
      yield chunk;
    }
  }

  await writeFile(path, chunks());
  return hash.digest('hex');
}

/** Fetches the makers' archive, and unpacks it only if it matches their published checksum. */
export async function downloadRelease(
  program: Program,
  folder: string,
  onProgress: OnProgress,
): Promise<string> {
  if (!program.release) throw new Error('there is no such download');
  const { archiveUrl, checksumsUrl } = program.release(program.version, thisPlatform());
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: STALL_TIMEOUT_MS,
    bodyTimeout: STALL_TIMEOUT_MS,
  });
  const get = async (url: string, signal?: AbortSignal): Promise<Response> => {
    const response = await fetch(url, { dispatcher, signal });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    return response;
  };

  const file = basename(archiveUrl);
  const archive = join(folder, file);
  try {
    const checksums = await get(checksumsUrl, AbortSignal.timeout(FIRST_ANSWER_TIMEOUT_MS));
    const published = checksumOf(file, await checksums.text());
    const actual = await save(await get(archiveUrl), archive, onProgress);
    if (actual !== published) throw new Error(`${file} does not match its published checksum`);
  } finally {
    await dispatcher.destroy();
  }
  if (!/\.(tar\.gz|tgz|zip)$/.test(file)) {
    await chmod(archive, 0o755);
    return archive;
  }
  // On macOS, where some archives are zip files, tar reads those too.
  await run('tar', ['--no-same-owner', '-xf', file], folder);
  await rm(archive);
  return findUnpacked(folder, program.name);
}
