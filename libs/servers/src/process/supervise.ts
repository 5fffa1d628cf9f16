import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';

/** How long a server may take to shut down before it is killed. */
export const GRACE_SECONDS = 15;

// The shell leads a process group of its own, which the terminal's Ctrl-C does not reach. Its
// standard input is a pipe from us that closes when we end, even by `kill -9`, and a watcher then
// ends the server. `kill 0` signals the sender's own group, so it cannot hit a reused process id;
// nor can `kill $watcher`, as the watcher never ends before the shell does. Linux may share the
// cores out by session first, so the niceness is also that of the shell's session, its `autogroup`.
// Linux takes only one such write in 100 ms from ordinary users, so none is wasted on a zero.
const SUPERVISOR = `
exec 4<&0
[ $NICENESS = 0 ] || echo $NICENESS 2>/dev/null >/proc/self/autogroup
nice -n $NICENESS "$@" 4<&- &
server=$!
trap '' TERM
(
  read -r _ <&4
  kill -TERM 0
  waited=0
  while [ $((waited += 1)) -le ${GRACE_SECONDS} ]; do sleep 1; done
  kill -KILL 0
) 3>&- &
watcher=$!
wait $server
status=$?
kill -KILL $watcher
wait $watcher 2>/dev/null
exit $status
`;

export interface Command {
  program: string;
  args: string[];
  /** The server inherits no other settings than the paths of programs and libraries. */
  env?: Record<string, string>;
  /** The higher, the more it gives way to other processes. */
  niceness?: number;
  folder: string;
  logPath: string;
  /** Stays open in the server, so the lock on it is held for as long as the server runs. */
  lockDescriptor: number;
}

export interface Supervised {
  /** Resolves with the exit status or signal, whatever the cause. */
  ended: Promise<string>;
  isRunning(): boolean;
  signal(signal: NodeJS.Signals): void;
  stop(): Promise<void>;
}

/** Runs a server that cannot outlive this process. */
export async function supervise(command: Command): Promise<Supervised> {
  // Output goes to a file: a pipe would break when we end, and cut a clean shutdown short.
  const log = openSync(command.logPath, 'w', 0o600);
  const shell = spawn('/bin/sh', ['-c', SUPERVISOR, 'toolgate', command.program, ...command.args], {
    cwd: command.folder,
    env: {
      PATH: `${process.env.PATH}:/usr/bin:/bin`,
      LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
      NICENESS: String(command.niceness ?? 0),
      ...command.env,
    },
    detached: true,
    stdio: ['pipe', log, log, command.lockDescriptor],
  });
  closeSync(log);
  await once(shell, 'spawn');

  const ended = once(shell, 'exit').then(([status, signal]) => signal ?? `status ${status}`);
  const isRunning = (): boolean => shell.exitCode === null && shell.signalCode === null;
  // Until we have collected the shell's exit, no other process can be given its id.
  const signalGroup = (signal: NodeJS.Signals): void => {
    if (shell.pid !== undefined && isRunning()) process.kill(-shell.pid, signal);
  };

  async function stop(): Promise<void> {
    signalGroup('SIGTERM');
    const killer = setTimeout(() => signalGroup('SIGKILL'), GRACE_SECONDS * 1000);
    await ended;
    clearTimeout(killer);
  }

  return { ended, isRunning, signal: signalGroup, stop };
}
