import { constants, readdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isAllowed } from '../programs/commands';
import { foldersAbove } from './paths';
import { accessAt, homeIn, rootIn, type Layer, type View } from './view';

/** Root goes on using files and ports as before, and loses what would undo a mount. */
const ROOT_KEEPS = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETGID', 'SETUID', 'NET_BIND_SERVICE'];

/** Root could make the kernel run a program outside the sandbox through these. */
const KERNEL_SETTINGS = '/sys';

const unique = (paths: string[]): string[] => [...new Set(paths)];
const isFolder = (path: string): boolean => statSync(path).isDirectory();

/**
 * Nothing can be mounted on a symbolic link. So the folder that holds a guarded one becomes
 * read-only, and everything else that is already in it stays writable.
 */
function withLinksFixed(view: View): Layer[] {
  const folders = unique(view.guarded.flatMap(({ links }) => links.map(dirname))).filter(
    (folder) => accessAt(view, folder) === 'write' && isAllowed(folder, constants.W_OK),
  );
  const entries = folders
    .flatMap((folder) => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => !entry.isSymbolicLink())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => accessAt(view, path) === 'write');
  return [
    ...view.layers,
    ...entries.map((path): Layer => ({ path, access: 'write' })),
    ...folders.map((path): Layer => ({ path, access: 'read' })),
  ].sort((left, right) => left.path.length - right.path.length);
}

function mountOf({ path, access }: Layer): string[] {
  if (access === 'write') return ['--dev-bind-try', path, path];
  if (access === 'read') return ['--ro-bind', path, path];
  if (path === sep) return [];
  // A device on a read-only mount cannot be opened, so reading fails and does not give "".
  return isFolder(path) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

function linksOf(view: View): string[] {
  return unique(view.allowedLinks)
    .filter((link) => accessAt(view, link) === 'none')
    .flatMap((link) => ['--symlink', readlinkSync(link), link]);
}

function homeMountOptions({ homeMount }: View): string[] {
  if (homeMount === undefined) return [];
  return [
    ...['--tmpfs', homeMount.at, '--bind', homeMount.home, homeIn(homeMount)],
    ...['--symlink', sep, rootIn(homeMount), '--remount-ro', homeMount.at],
  ];
}

/** Whoever may read a whole disk could read any hidden file from it. */
function devicesOf({ layers: [root] }: View): string[] {
  if (root.access !== 'write') return ['--dev', '/dev'];
  const disks = readdirSync('/dev', { withFileTypes: true })
    .filter((entry) => entry.isBlockDevice())
    .map(({ name }) => join('/dev', name))
    .filter((disk) => isAllowed(disk, constants.R_OK));
  return [
    ...disks.flatMap((disk) => ['--ro-bind', '/dev/null', disk]),
    ...['--ro-bind-try', KERNEL_SETTINGS, KERNEL_SETTINGS],
  ];
}

/**
 * A folder cannot be renamed while anything is mounted on it, in any place. Mounting on these in
 * their own place would stop files from being moved in and out of them. So it is done in a second
 * copy of the tree, at /proc, where the real /proc then covers it.
 */
function pinsOf(view: View): string[] {
  const guarded = view.guarded.flatMap(({ real, links }) => [real, ...links]);
  const movable = unique(guarded.flatMap(foldersAbove))
    .filter((folder) => folder !== sep && accessAt(view, dirname(folder)) === 'write')
    .sort((left, right) => right.length - left.length);
  if (movable.length === 0) return [];
  return ['--ro-bind', sep, '/proc', ...movable.flatMap((path) => ['--tmpfs', `/proc${path}`])];
}

/** The options that give a program this view, and no sight of any other process. */
export function bubblewrapOptions(view: View, cwd: string): string[] {
  const layers = withLinksFixed(view);
  const blanks = layers.filter(({ path, access }) => access === 'none' && isFolder(path));
  const kept = process.getuid?.() === 0 ? ROOT_KEEPS : [];
  return [
    '--unshare-pid',
    ...(view.network ? [] : ['--unshare-net']),
    ...['--cap-drop', 'ALL', ...kept.flatMap((name) => ['--cap-add', `CAP_${name}`])],
    ...layers.flatMap(mountOf),
    ...linksOf(view),
    ...(accessAt(view, cwd) === 'none' ? ['--dir', cwd] : []),
    ...homeMountOptions(view),
    ...devicesOf(view),
    ...pinsOf(view),
    ...['--proc', '/proc'],
    ...blanks.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--chdir', cwd],
  ];
}
