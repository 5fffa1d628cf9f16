import { foldersAbove } from './paths';
import type { Access, View } from './view';

const RULES: Record<Access, string[]> = {
  none: ['deny file-read-data file-read-xattr file-write*'],
  read: ['allow file-read-data file-read-xattr', 'deny file-write*'],
  write: ['allow file-read-data file-read-xattr file-write*'],
};

/** A process's environment can be read through these. */
const OTHER_PROCESSES = [
  '(deny process-info* signal)',
  '(allow process-info* signal (target same-sandbox))',
  '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
];

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;

/** The profile with which macOS's `sandbox-exec` gives a program this view. The last match wins. */
export function seatbeltProfile({ layers, guarded, network }: View, cwd: string): string {
  const places = guarded.flatMap(({ real, links }) => [real, ...links]);
  const fixed = new Set(places.flatMap((path) => [path, ...foldersAbove(path)]));
  return [
    '(version 1)',
    '(allow default)',
    ...layers.flatMap(({ path, access }) =>
      RULES[access].map((rule) => `(${rule} (subpath ${quoted(path)}))`),
    ),
    `(allow file-read-data (literal "/") (literal ${quoted(cwd)}))`,
    '(allow file-read-data file-write-data (subpath "/dev"))',
    ...[...fixed].map((path) => `(deny file-write-unlink (literal ${quoted(path)}))`),
    ...OTHER_PROCESSES,
    ...(network ? [] : ['(deny network*)']),
  ].join('\n');
}
