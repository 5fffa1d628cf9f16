import { open, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster';

const MAX_DISK_BYTES = 2 * 2 ** 30;
const BLOCK = Buffer.alloc(2 ** 20);
const FULL_MS = 10_000;

/** So that a slip cannot fill a disk that something else needs. */
export async function requireSmallDisk(folder: string): Promise<void> {
  const { blocks, bsize } = await statfs(folder);
  if (blocks * bsize <= MAX_DISK_BYTES) return;
  throw new Error(`${folder} is on a disk of more than 2 GiB. Mount a small tmpfs there.`);
}

async function fill(path: string): Promise<void> {
  const ballast = await open(path, 'w');
  try {
    for (let bytes = 0; bytes <= MAX_DISK_BYTES; bytes += BLOCK.length) await ballast.write(BLOCK);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
  } finally {
    await ballast.close();
  }
}

/** Fills the servers' disk for a while. Then it makes room and restarts them, as an operator would. */
export async function fillDisk({ dataDir, servers }: Cluster): Promise<boolean> {
  const ballast = join(dataDir, 'ballast');
  for (const server of servers) server.mayEnd = true;
  await fill(ballast);
  await sleep(FULL_MS);
  await Promise.all(servers.map((server) => server.kill()));
  await rm(ballast);
  await Promise.all(servers.map((server) => server.start()));
  return true;
}
