import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { SandboxLimits } from '@toolgate/contracts/connector';
import { foldersAbove, isWithin, type Confinement } from '@toolgate/servers';
import { findCommand, kindOf, pathFrom, type Invocation } from './invocation';
import { packageFoldersOf, programCache, programFiles } from './own-files';

/** What programs need of the system, on Linux and on macOS. */
const SYSTEM = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/etc/resolv.conf', '/sys'],
  ...['/nix/store', '/opt/google', '/opt/homebrew', '/System', '/Library', '/private/var/db'],
];

export type Limits = Pick<Confinement, 'read' | 'write' | 'network'>;

/** A program in `bin` has its libraries beside that, as in Node's folder or a Python environment. */
function installationOf(file: string): string[] {
  const folder = dirname(file);
  if (basename(folder) !== 'bin') return [];
  return [folder, join(folder, '../lib'), join(folder, '../pyvenv.cfg')];
}

/** A file with what it imports. A package that holds the user's own folders is not opened whole. */
function codeOf(file: string, usersFolders: string[]): string[] {
  const real = realpathSync(file);
  const project = foldersAbove(real).find((folder) => existsSync(join(folder, 'package.json')));
  const isUsers = usersFolders.some((folder) => project && isWithin(folder, project));
  return [
    file,
    ...[file, real].flatMap(installationOf),
    ...packageFoldersOf(real),
    ...(project === undefined ? [] : [isUsers ? join(project, 'package.json') : project]),
  ];
}

function neededToRun(invocation: Invocation, directory: string): string[] {
  const { args, cwd } = invocation;
  const named = [findCommand(invocation) ?? '', ...args.map((arg) => resolve(cwd, arg))];
  const files = [process.execPath, ...named].filter((path) => kindOf(path) === 'file');
  const usersFolders = [directory, homedir()].filter(existsSync).map((each) => realpathSync(each));
  return [
    ...SYSTEM,
    ...programFiles(),
    programCache(),
    ...files.flatMap((file) => codeOf(file, usersFolders)),
  ];
}

/** An entry's `sandbox`, whose paths start from `directory`. A missing `write` folder is made. */
export function limitsOf(
  { read, write, network = true }: SandboxLimits,
  invocation: Invocation,
  directory: string,
): Limits {
  const placed = (paths: string[]): string[] => paths.map((path) => pathFrom(directory, path));
  const writable = write && placed(write);
  for (const path of writable ?? []) if (!existsSync(path)) mkdirSync(path, { recursive: true });
  return {
    read: read && [...placed(read), ...neededToRun(invocation, directory)],
    write: writable,
    network,
  };
}
