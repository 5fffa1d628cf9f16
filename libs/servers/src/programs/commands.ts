import { execFile } from 'node:child_process';
import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';

export type OnProgress = (line: string) => void;

const COMMAND_TIMEOUT_MS = 15 * 60_000;

export function isAllowed(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function isExecutable(path: string): boolean {
  return isAllowed(path, constants.X_OK) && !!statSync(path, { throwIfNoEntry: false })?.isFile();
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

/** Packages differ in where they put the program. */
export function findUnpacked(folder: string, name: string): string {
  const found = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => join(folder, path))
    .find((path) => basename(path) === name && isExecutable(path));
  if (!found) throw new Error(`the package holds no ${name}`);
  return found;
}

/** Gives a command's output, or fails with the last thing that it complained of. */
export function run(command: string, args: string[], cwd?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd, timeout: COMMAND_TIMEOUT_MS, maxBuffer: Infinity };
    execFile(command, args, options, (error, output, complaints) => {
      if (!error) return resolve(output);
      const complaint = complaints.trim().split('\n').at(-1) || (error.signal ?? error.code);
      reject(new Error(`${basename(command)} failed: ${complaint}`));
    }).stdin?.end();
  });
}
