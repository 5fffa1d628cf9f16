import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Where a path leads, and the symbolic links that it passes on the way. */
export interface Trace {
  real: string;
  links: string[];
}

/** Also true of the folder itself. Both paths are absolute and normal. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

/** Gives nothing for a path that does not exist. */
export function trace(path: string): Trace | undefined {
  if (!existsSync(path)) return undefined;
  const links: string[] = [];
  const names = path.split(sep);
  let real: string = sep;
  while (names.length > 0 && links.length <= MAX_LINKS) {
    const next = join(real, names.shift() as string);
    if (lstatSync(next).isSymbolicLink()) {
      const target = readlinkSync(next);
      links.push(next);
      names.unshift(...target.split(sep));
      if (isAbsolute(target)) real = sep;
    } else {
      real = next;
    }
  }
  return { real, links };
}
