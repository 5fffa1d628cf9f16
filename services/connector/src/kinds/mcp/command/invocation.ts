import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { isExecutable } from '@toolgate/servers';

/** Where the system looks for a program when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

/** A command with all that it is started with. `env` holds only its entry's own variables. */
export interface Invocation {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** A path as people write it in a file: from the home folder, from `folder`, or whole. */
export function pathFrom(folder: string, written: string, home = homedir()): string {
  return /^~(\/|$)/.test(written) ? join(home, written.slice(1)) : resolve(folder, written);
}

export function kindOf(path: string): 'folder' | 'file' | undefined {
  if (!existsSync(path)) return undefined;
  return statSync(path).isDirectory() ? 'folder' : 'file';
}

/** The file that a command names. One that is not executable is given only if there is no other. */
export function findCommand({ command, env, cwd }: Invocation): string | undefined {
  const path = env.PATH ?? process.env.PATH ?? DEFAULT_PATH;
  const folders = command.includes('/') ? [cwd] : path.split(delimiter);
  const candidates = folders.map((folder) => resolve(cwd, folder, command));
  return candidates.find(isExecutable) ?? candidates.find((file) => existsSync(file));
}

/** Why it could not be started, if that can be seen beforehand. */
export function faultOf(invocation: Invocation): string | undefined {
  const { command, cwd } = invocation;
  if (kindOf(cwd) !== 'folder') {
    return `The folder ${cwd}, where the server should run, does not exist.`;
  }
  const file = findCommand(invocation);
  if (file === undefined) {
    const advice = /\s/.test(command)
      ? 'Give only the program as the command, and the rest as args.'
      : 'Install it, or give its full path.';
    return `The command "${command}" was not found. ${advice}`;
  }
  if (isExecutable(file)) return undefined;
  return `The command "${command}" is not executable. Check its permissions.`;
}
