import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { StdioTarget } from '../target';

const INHERITED = ['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'LANG', 'LC_ALL', 'TZ', 'TMPDIR'];

const WAIT_AFTER_INPUT_ENDS_MS = 1000;
const WAIT_AFTER_SIGTERM_MS = 2000;
const WAIT_AFTER_SIGKILL_MS = 1000;
const POLL_MS = 10;

export type ServerProcess = ChildProcessWithoutNullStreams;

const running = new Set<ServerProcess>();

process.on('exit', () => {
  for (const server of running) signalGroup(server, 'SIGKILL');
});

export function startServer(target: StdioTarget): ServerProcess {
  const { command, args, env, cwd } = target;
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.includes(name));
  let server: ServerProcess;
  try {
    server = spawn(command.includes('/') ? resolve(cwd, command) : command, args, {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env },
      // A process group of its own misses the terminal's Ctrl-C, and can be ended as a whole.
      detached: true,
    });
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- the cause quotes arguments and variables
    throw new Error(whyNotStarted(target, error));
  }
  running.add(server);
  return server;
}

export function whyNotStarted({ command, cwd }: StdioTarget, error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (!existsSync(cwd)) return `The folder ${cwd}, where the server should run, does not exist.`;
  if (code === 'ENOENT') {
    const advice = /\s/.test(command)
      ? 'Give only the program as the command, and the rest as args.'
      : 'Install it, or give its full path.';
    return `The command "${command}" was not found. ${advice}`;
  }
  if (code === 'EACCES') {
    return `The command "${command}" is not executable. Check its permissions.`;
  }
  return `The command "${command}" could not be started (${code}).`;
}

/** Ends a server and all that it started: by closing its input, then by asking, then by force. */
export async function stopServer(server: ServerProcess): Promise<void> {
  const hasExited = (): boolean => server.exitCode !== null || server.signalCode !== null;
  if (server.pid !== undefined) {
    server.stdin.end();
    await waitUntil(hasExited, WAIT_AFTER_INPUT_ENDS_MS);
    signalGroup(server, 'SIGTERM');
    if (!(await waitUntil(() => !signalGroup(server, 0), WAIT_AFTER_SIGTERM_MS))) {
      signalGroup(server, 'SIGKILL');
      await waitUntil(hasExited, WAIT_AFTER_SIGKILL_MS);
    }
  }
  running.delete(server);
  for (const pipe of server.stdio ?? []) pipe?.destroy();
}

/** False once the group is empty. */
function signalGroup({ pid }: ServerProcess, signal: NodeJS.Signals | 0): boolean {
  try {
    return pid !== undefined && process.kill(-pid, signal);
  } catch {
    return false;
  }
}

async function waitUntil(condition: () => boolean, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (!condition()) {
    if (performance.now() >= deadline) return false;
    await delay(POLL_MS);
  }
  return true;
}
