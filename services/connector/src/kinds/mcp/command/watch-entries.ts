import { watch } from 'node:fs';

/**
 * Tells the name of each entry that is added to a folder, removed or replaced. It gives the way to
 * stop, or nothing where the system cannot watch.
 */
export function watchEntries(
  folder: string,
  listener: (name: string | null) => void,
): (() => void) | undefined {
  try {
    const watcher = watch(folder, { persistent: false }, (event, name) => {
      if (event === 'rename') listener(name);
    });
    watcher.on('error', () => listener(null));
    return () => watcher.close();
  } catch {
    return undefined;
  }
}
