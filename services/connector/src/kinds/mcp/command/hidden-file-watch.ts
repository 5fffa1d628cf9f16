import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { coalesce } from '@toolgate/bus';
import { trace } from '@toolgate/servers';
import { watchEntries } from './watch-entries';

/** For file systems that report no changes. A busy command has just been checked. */
const RECHECK_MS = 100;

/** An inode's number alone is given out again as soon as its file is gone. */
function identityOf(path: string): string[] {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [`${stats.dev} ${stats.ino} ${stats.birthtimeMs}`] : [];
  } catch {
    return [];
  }
}

/**
 * A sandbox hides the files that were there when it began. An editor saves by putting a new file
 * in the old one's place, which a command that is already running could then read. In the place
 * of a file that was removed, it could put its own.
 */
export class HiddenFileWatch {
  private readonly hiddenAtStart: Set<string>;
  private readonly watches: ((() => void) | undefined)[];
  private checkedAt = performance.now();
  private isExposed = false;

  constructor(
    private readonly hidden: string[],
    private readonly onExposed: () => void,
  ) {
    this.hiddenAtStart = new Set(hidden.flatMap(identityOf));
    const places = new Set(hidden.flatMap((path) => [path, trace(path)?.real ?? path]));
    this.watches = [...places].map((path) =>
      watchEntries(dirname(path), (name) => name === basename(path) && this.check()),
    );
  }

  holds(): boolean {
    if (performance.now() - this.checkedAt > RECHECK_MS) this.check();
    return !this.isExposed;
  }

  /**
   * Whether each hidden file is still the one that the sandbox hid. `added` are paths that should be
   * hidden too, but were not when the command began.
   */
  check(added: string[] = []): boolean {
    this.checkedAt = performance.now();
    if (this.isExposed) return false;
    const present = new Set([...this.hidden, ...added].flatMap(identityOf));
    this.isExposed = !isDeepStrictEqual(present, this.hiddenAtStart);
    if (this.isExposed) this.onExposed();
    return !this.isExposed;
  }

  /** A check that begins after this call. Answers that arrived together share one. */
  readonly checkSoon = coalesce(async (): Promise<boolean> => this.check());

  stop(): void {
    for (const stopWatching of this.watches) stopWatching?.();
  }
}
