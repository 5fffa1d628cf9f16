import { mkdir, mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { cacheDirectory } from '../cache-directory';
import { lockFile } from '../lock';
import { reasonOf, SetupError } from '../setup-error';
import { findOnPath, isExecutable, run, type OnProgress } from './commands';
import { sourcesNamed, type Source } from './sources';
import { ANY_VERSION, PROGRAMS, type Program, type ProgramName } from './table';

export interface Search {
  cacheDir: string;
  sources: Source[];
  onProgress: OnProgress;
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

/** The path of a program, which is installed into the user's cache if the machine lacks it. */
export async function findProgram(name: ProgramName, onProgress: OnProgress): Promise<string> {
  if (name === 'node' && !isOlder(process.versions.node, PROGRAMS.node.oldestVersion)) {
    return process.execPath;
  }
  const sources = sourcesNamed(process.env.TOOLGATE_PROGRAM_SOURCES);
  return obtain({ name, ...PROGRAMS[name] }, { cacheDir: cacheDirectory(), sources, onProgress });
}

/** The same, but it installs nothing. */
export function findInstalled(
  name: ProgramName,
  onProgress: OnProgress,
): Promise<string | undefined> {
  return locate({ name, ...PROGRAMS[name] }, { cacheDir: cacheDirectory(), onProgress });
}

function homeOf({ name, version }: Program, cacheDir: string): string {
  return join(cacheDir, `${name}-${version}`);
}

async function locate(
  program: Program,
  search: Omit<Search, 'sources'>,
): Promise<string | undefined> {
  const onPath = [program.name, ...(program.otherNames ?? [])].map(findOnPath).find(Boolean);
  if (onPath) {
    try {
      return await usable(program, onPath);
    } catch (error) {
      search.onProgress(`Not using ${onPath}: ${reasonOf(error)}`);
    }
  }

  // The link is made last, so a program that can be reached through it is complete.
  const link = join(homeOf(program, search.cacheDir), program.name);
  return isExecutable(link) ? realpath(link) : undefined;
}

export async function obtain(program: Program, search: Search): Promise<string> {
  const present = await locate(program, search);
  if (present) return present;

  const home = homeOf(program, search.cacheDir);
  const link = join(home, program.name);
  const lock = await lockFile(`${home}.lock`, Infinity, () =>
    search.onProgress(`Waiting for another process to install ${program.name}…`),
  );
  try {
    if (!isExecutable(link)) {
      await rm(home, { recursive: true, force: true });
      await mkdir(home);
      await symlink(relative(home, await install(program, home, search)), link);
    }
    return await realpath(link);
  } finally {
    await lock?.release();
  }
}

/** Running it also shows that the build suits this machine's processor and libraries. */
async function usable(program: Program, path: string): Promise<string> {
  const { oldestVersion, versionArguments = ['--version'] } = program;
  if (oldestVersion === ANY_VERSION) return run(path, versionArguments).then(() => path);
  const version = /\d+\.\d+\.\d+/.exec(await run(path, versionArguments))?.[0];
  if (!version) throw new Error('it does not tell its version');
  if (isOlder(version, oldestVersion)) {
    throw new Error(`version ${version} is older than ${oldestVersion}`);
  }
  return path;
}

async function install(program: Program, home: string, search: Search): Promise<string> {
  const failures: string[] = [];
  for (const source of search.sources) {
    search.onProgress(`Getting ${program.name} from ${source.label}…`);
    // A new name each time: the installer of an interrupted start may still be writing.
    const folder = await mkdtemp(join(home, 'files-'));
    try {
      const path = await usable(program, await source.install(program, folder, search.onProgress));
      search.onProgress(`Installed ${program.name} in ${search.cacheDir}`);
      return path;
    } catch (error) {
      search.onProgress(`  ${reasonOf(error)}`);
      failures.push(`  ${source.label}: ${reasonOf(error)}`);
      await rm(folder, { recursive: true, force: true });
    }
  }
  throw new SetupError(
    [
      `Toolgate needs ${program.name} ${program.oldestVersion} or later, and could not get it.`,
      ...failures,
      `Install it on your PATH and try again: see ${program.installPage}`,
      `With Homebrew: brew install ${program.homebrewFormula}`,
    ].join('\n'),
  );
}
