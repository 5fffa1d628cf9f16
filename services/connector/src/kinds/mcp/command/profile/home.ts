import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { coalesce } from '@toolgate/bus';
import {
  accessAt,
  homeIn,
  isWithin,
  mayReplace,
  rootIn,
  trace,
  type View,
} from '@toolgate/servers';
import { kindOf, pathFrom, type Invocation } from '../invocation';
import { watchEntries } from '../watch-entries';
import { isHolder, mirror, namesIn, targetOf, type Links } from './mirror';

const XDG_FOLDERS = {
  XDG_CACHE_HOME: '.cache',
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
};

/** Made in the real home beforehand, or each caller would download the server for itself. */
const DOWNLOADS: [launcher: RegExp, folders: string[]][] = [
  [/^(npx|npm)$/, ['.npm']],
  [/^uvx?$/, ['.cache/uv', '.local/share/uv']],
];

/** The folder that follows is the server's own code. */
const PROJECT_OF_UV = /^uvx? --(directory|project|from)$/;

/** Whether an entry of the home is the user's own file, and not a program's state. */
const isUsersFile = (name: string): boolean => !name.startsWith('.') && !isHolder(`/${name}`);

/** A server that is given such a folder works on the user's files, so `~` must be where they are. */
function isGivenFolderOf(home: string, { command, args, cwd }: Invocation, own: string[]): boolean {
  return args
    .filter((arg, index) => arg && !PROJECT_OF_UV.test(`${basename(command)} ${args[index - 1]}`))
    .map((arg) => pathFrom(cwd, arg.replace(/^--[\w-]+=/, ''), home))
    .filter((path) => kindOf(path) === 'folder' && !own.some((at) => isWithin(path, at)))
    .some((folder) => isWithin(folder, home) || isWithin(home, folder));
}

/**
 * A caller's own home folder. It links to all that the real one has, such as credentials and
 * installed browsers. A dot-folder that the server makes stays here, and other files move there.
 */
export class Home {
  /** The variables that lead the server here. */
  readonly env: Record<string, string> = {};
  private readonly real: string;
  private readonly links: Links;
  /** Each folder of the profile that stands for one of the user's, with that one. */
  private readonly mirrors = new Map<string, string>();
  /** The entries of the real home that this process has been given a link to. */
  private linked = new Set<string>();
  private readonly watches = new Map<string, (() => void) | undefined>();
  private isStopped = false;
  /** Whether an entry may have come or gone, here or in the real home, since `sync`. */
  isBehind = false;

  constructor(
    private readonly folder: string,
    invocation: Invocation,
    private readonly view: View | undefined,
    ownFolders: string[],
  ) {
    const { env, cwd } = invocation;
    const home = pathFrom(cwd, env.HOME ?? homedir());
    this.real = trace(home)?.real ?? home;
    // Links that lead nowhere outside the sandbox keep a copy of the data directory out of the home.
    const homeMount = view?.homeMount;
    const seenAt = homeMount ? homeIn(homeMount) : folder;
    this.links = {
      isWanted: (path) => this.isShared(path),
      root: homeMount ? rootIn(homeMount) : '',
    };
    this.shareDownloads(invocation);
    this.mirrors.set(folder, this.real);

    const keepsReal = [home, this.real].some((at) => isGivenFolderOf(at, invocation, ownFolders));
    if (!keepsReal) this.env.HOME = seenAt;
    for (const [name, usual] of Object.entries(XDG_FOLDERS)) {
      const chosen = env[name];
      const own = chosen ? `.${name.toLowerCase()}` : usual;
      if (chosen) this.mirrors.set(join(folder, own), pathFrom(cwd, chosen));
      if (chosen || keepsReal) this.env[name] = join(seenAt, own);
    }
    this.link();
  }

  /** Notices changes in both homes, and returns a function that stops watching. */
  watch(): () => void {
    this.watchFolders([this.folder, this.real]);
    return () => {
      this.isStopped = true;
      for (const stopWatching of this.watches.values()) stopWatching?.();
    };
  }

  readonly sync = coalesce(async (): Promise<void> => {
    this.isBehind = [...this.watches.values()].includes(undefined);
    const written = namesIn(this.folder).filter(
      (name) => !this.isLink(name) && (isUsersFile(name) || this.isRewritten(name)),
    );
    for (const name of written) await this.moveOut(name);
    this.watchFolders(this.link());
  });

  private isLink(name: string): boolean {
    return targetOf(join(this.folder, name)) !== undefined;
  }

  /** A file in the place of a link is still the user's, as when a token is renewed. */
  private isRewritten(name: string): boolean {
    return this.linked.has(name) && kindOf(join(this.folder, name)) === 'file';
  }

  /** Answers with the real folders in which a new entry calls for another link. */
  private link(): string[] {
    const folders = [...this.mirrors].flatMap(([own, real]) => mirror(real, own, this.links));
    const hasHadLink = (name: string): boolean => this.linked.has(name) || this.isLink(name);
    this.linked = new Set(namesIn(this.real).filter(hasHadLink));
    return folders;
  }

  /** An entry that was added before its folder was watched is found by one more `sync`. */
  private watchFolders(folders: string[]): void {
    for (const folder of folders) {
      if (this.isStopped || this.watches.has(folder) || !existsSync(folder)) continue;
      this.watches.set(
        folder,
        watchEntries(folder, () => (this.isBehind = true)),
      );
      this.isBehind = true;
    }
  }

  /** `mv` also moves between disks, and never follows a link. What it cannot move stays here. */
  private async moveOut(name: string): Promise<void> {
    if (!existsSync(this.real)) return;
    if (this.view && !mayReplace(this.view, join(this.real, name))) return;
    await promisify(execFile)('mv', ['-f', join(this.folder, name), `${this.real}/`]).catch(
      () => undefined,
    );
  }

  /** Under `read` or `write` the server cannot add to the user's downloads, so it has its own. */
  private isShared(path: string): boolean {
    const { view } = this;
    if (view === undefined || view.layers[0].access === 'write') return true;
    const real = trace(path)?.real ?? path;
    const isDownloads = DOWNLOADS.some(([, all]) => all.some((each) => path.endsWith(`/${each}`)));
    if (isDownloads) return accessAt(view, real) === 'write';
    return accessAt(view, real) !== 'none' || view.layers.some((at) => isWithin(at.path, real));
  }

  private shareDownloads({ command }: Invocation): void {
    const [, folders = []] = DOWNLOADS.find(([launcher]) => launcher.test(basename(command))) ?? [];
    try {
      for (const folder of folders) mkdirSync(join(this.real, folder), { recursive: true });
    } catch {
      // In a read-only home, each caller's own will do.
    }
  }
}
