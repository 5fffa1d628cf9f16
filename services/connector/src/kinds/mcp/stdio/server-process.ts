import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { randomHex } from '@toolgate/bus';
import { waitAtMost } from '@toolgate/service';
import { faultOf } from '../command/invocation';
import type { StdioTarget } from '../target';
import { startReaper, TAG_VARIABLE, type Reap } from './reaper';

const INHERITED = ['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'LANG', 'LC_ALL', 'TZ', 'TMPDIR'];

const WAIT_AFTER_SIGKILL_MS = 1000;

export type ServerProcess = ChildProcessWithoutNullStreams;

const reapers = new WeakMap<ServerProcess, Reap>();

function spawnServer(target: StdioTarget, tag: string | undefined): ServerProcess {
  const { command, args, env, cwd, sandbox } = target;
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.includes(name));
  const program = command.includes('/') ? resolve(cwd, command) : command;
  const words = sandbox ? [...sandbox.options, program, ...args] : args;
  try {
    return spawn(sandbox?.program ?? program, words, {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env, [TAG_VARIABLE]: tag },
      // A session of its own has no terminal and misses its Ctrl-C, and can be ended as a whole.
      detached: true,
    });
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- the cause quotes arguments and variables
    throw new Error(whyNotStarted(target, error));
  }
}

export function startServer(target: StdioTarget): ServerProcess {
  const tag = target.sandbox?.hasNamespaces ? undefined : randomHex(16);
  const server = spawnServer(target, tag);
  if (server.pid === undefined) return server;
  const reap = startReaper(server.pid, tag);
  if (reap === undefined) {
    process.kill(-server.pid, 'SIGKILL');
    throw new Error('The server could not be started: the machine allows no more processes.');
  }
  reapers.set(server, reap);
  return server;
}

export function whyNotStarted(target: StdioTarget, error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  return faultOf(target) ?? `The command "${target.command}" could not be started (${code}).`;
}

/** Ends a server and all that it started: by closing its input, then by asking, then by force. */
export async function stopServer(server: ServerProcess): Promise<void> {
  const reap = reapers.get(server);
  if (reap) {
    server.stdin.end();
    await reap();
    if (server.exitCode === null && server.signalCode === null) {
      await waitAtMost(WAIT_AFTER_SIGKILL_MS, once(server, 'exit'));
    }
  }
  for (const pipe of server.stdio ?? []) pipe?.destroy();
}
