import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { temporaryDirectory } from '@toolgate/testing';

const cleanUps: (() => unknown)[] = [];

function fail(error: unknown): void {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

export function onCleanUp(step: () => unknown): void {
  cleanUps.push(step);
}

/** Undoes what has been set up so far, the latest first. */
export async function cleanUp(): Promise<void> {
  for (let step = cleanUps.pop(); step; step = cleanUps.pop()) {
    await Promise.resolve().then(step).catch(fail);
  }
}

async function interruption(): Promise<never> {
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  throw new Error('Interrupted.');
}

/** Gives the work a scratch folder, and exits with no process or file left, however it ends. */
export async function runAndCleanUp(work: (folder: string) => Promise<void>): Promise<never> {
  const folder = temporaryDirectory();
  await Promise.race([work(folder), interruption()]).catch(fail);
  await cleanUp();
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  process.exit();
}
