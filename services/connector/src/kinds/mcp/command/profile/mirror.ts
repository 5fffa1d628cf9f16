import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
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

const isFolder = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** Servers make their folder before anybody has signed in, and it must not hide the user's. */
function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/**
 * Gives `own` a link to each entry of `real` that it lacks, and takes outdated ones away. It
 * answers with the names under which `own` has a folder of its own instead.
 */
function linkEntries(real: string, own: string, { isWanted, root }: Links): string[] {
  const missing = new Set(
    namesIn(real)
      .map((name) => join(real, name))
      .filter((path) => !isHolder(path) && !BROWSER_PROFILES.test(path) && isWanted(path)),
  );
  const inBoth: string[] = [];
  for (const name of namesIn(own)) {
    const [path, entry] = [join(real, name), join(own, name)];
    const target = targetOf(entry);
    if (target?.endsWith(path) && (target !== root + path || !missing.has(path))) {
      unlinkSync(entry);
    } else if (!isFolder(entry)) {
      missing.delete(path);
    } else if (missing.has(path) && !removeIfEmpty(entry)) {
      missing.delete(path);
      inBoth.push(name);
    }
  }
  for (const path of missing) symlinkSync(root + path, join(own, basename(path)));
  return inBoth;
}

/**
 * Makes `own` a folder in which all that `real` has is found, and whatever is new stays apart. It
 * answers with the real folders whose entries it linked.
 */
export function mirror(real: string, own: string, links: Links): string[] {
  const present = lstatSync(own, { throwIfNoEntry: false });
  // The command may have put a link here, to have Toolgate write where it cannot.
  if (present && !present.isDirectory()) return [];
  mkdirSync(own, { recursive: true, mode: 0o700 });
  const inBoth = linkEntries(real, own, links);
  for (const name of inBoth) linkEntries(join(real, name), join(own, name), links);
  const holders = namesIn(real).filter((name) => isHolder(join(real, name)));
  return [
    real,
    ...inBoth.map((name) => join(real, name)),
    ...holders.flatMap((name) => mirror(join(real, name), join(own, name), links)),
  ];
}
