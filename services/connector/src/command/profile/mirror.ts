import { lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

/** The folders of a home in which programs make folders of their own. */
const HOLDERS = [
  ...['.cache', '.cache/ms-playwright', '.config', '.local', '.local/share', '.local/state'],
  ...(process.platform === 'darwin'
    ? ['Library', 'Library/Application Support', 'Library/Caches', 'Library/Caches/ms-playwright']
    : []),
];

/** Where browser servers keep their profile. One that the user has signed in to is not handed on. */
const BROWSER_PROFILES = /\/(ms-playwright-mcp|chrome-devtools-mcp|ms-playwright\/(mcp-[^/]*|b))$/;

export interface Links {
  isWanted(path: string): boolean;
  /** What each link's target starts with. */
  root: string;
}

export const isHolder = (path: string): boolean => HOLDERS.some((end) => path.endsWith(`/${end}`));

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Where an entry points, if it is a symbolic link. */
export function targetOf(path: string): string | undefined {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? readlinkSync(path) : undefined;
}

/** Gives `own` a link to each entry of `real` that it lacks, and takes outdated ones away. */
export function linkEntries(real: string, own: string, { isWanted, root }: Links): void {
  const missing = new Set(
    namesIn(real)
      .map((name) => join(real, name))
      .filter((path) => !isHolder(path) && !BROWSER_PROFILES.test(path) && isWanted(path)),
  );
  for (const name of namesIn(own)) {
    const path = join(real, name);
    const target = targetOf(join(own, name));
    const isOutdated = target?.endsWith(path) && (target !== root + path || !missing.has(path));
    if (isOutdated) unlinkSync(join(own, name));
    else missing.delete(path);
  }
  for (const path of missing) symlinkSync(root + path, join(own, basename(path)));
}

/** Makes `own` a folder in which all that `real` has is found, and whatever is new stays apart. */
export function mirror(real: string, own: string, links: Links): void {
  const present = lstatSync(own, { throwIfNoEntry: false });
  // The command may have put a link here, to have Toolgate write where it cannot.
  if (present && !present.isDirectory()) return;
  mkdirSync(own, { recursive: true, mode: 0o700 });
  linkEntries(real, own, links);
  for (const name of namesIn(real).filter((each) => isHolder(join(real, each)))) {
    mirror(join(real, name), join(own, name), links);
  }
}
