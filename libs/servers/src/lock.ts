// Locks are the kernel's (flock). It frees one when the last process that has the file open ends,
// however that happens, so there is no stale lock to detect and no process id to trust.
import { spawnSync } from 'node:child_process';
import { closeSync, constants, mkdirSync, openSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf, SetupError } from './setup-error';

interface Lock {
  /** A child that inherits this descriptor holds the lock too. */
  descriptor: number;
  release(): Promise<void>;
}

const OPEN_OR_CREATE = constants.O_RDWR | constants.O_CREAT;
const MACOS_O_EXLOCK = 0x20;
const RETRY_MS = 50;

/** Long enough for a process that was killed a moment ago to be gone. */
const DATA_DIRECTORY_PATIENCE_MS = 1000;

function openLockedOnMacos(path: string): number | undefined {
  try {
    return openSync(path, OPEN_OR_CREATE | MACOS_O_EXLOCK | constants.O_NONBLOCK, 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
    throw error;
  }
}

/** Node has no flock call. The command locks our open file, and the lock outlasts the command. */
function openLockedOnLinux(path: string): number | undefined {
  const descriptor = openSync(path, OPEN_OR_CREATE, 0o600);
  const flock = spawnSync('flock', ['-n', '3'], {
    stdio: ['ignore', 'ignore', 'pipe', descriptor],
    encoding: 'utf8',
  });
  if (flock.status === 0) return descriptor;
  closeSync(descriptor);
  if (flock.error) throw new Error('the flock command is missing; install util-linux');
  if (flock.stderr) throw new Error(flock.stderr.trim());
  return undefined;
}

function openLocked(path: string): number | undefined {
  const folder = dirname(path);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return process.platform === 'darwin' ? openLockedOnMacos(path) : openLockedOnLinux(path);
  } catch (error) {
    throw new SetupError(
      `Cannot use ${folder} (${reasonOf(error)}). It must be a folder that you can write to.`,
    );
  }
}

/** Creates the file and its folder. Gives nothing if another holder outlasts `patienceMs`. */
export async function lockFile(
  path: string,
  patienceMs: number,
  onWait?: () => void,
): Promise<Lock | undefined> {
  const deadline = performance.now() + patienceMs;
  let descriptor = openLocked(path);
  if (descriptor === undefined) onWait?.();
  while (descriptor === undefined) {
    if (performance.now() >= deadline) return undefined;
    await sleep(RETRY_MS);
    descriptor = openLocked(path);
  }
  return heldLock(descriptor);
}

function heldLock(descriptor: number): Lock {
  let held = true;
  return {
    descriptor,
    async release() {
      if (held) closeSync(descriptor);
      held = false;
    },
  };
}

/** Creates the data directory and keeps every other Toolgate out of it. */
export async function lockDataDirectory(dataDir: string): Promise<Lock> {
  const lock = await lockFile(join(resolve(dataDir), 'lock'), DATA_DIRECTORY_PATIENCE_MS);
  if (lock) return lock;
  throw new SetupError(
    `The data directory ${resolve(dataDir)} is in use by another Toolgate. ` +
      'Stop that one, or choose another directory with --data-dir.',
  );
}
