import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SetupError } from '../setup-error';
import { findOnPath, findUnpacked, run, type OnProgress } from './commands';
import { withMissingDependencies, writeLauncher } from './debian-tree';
import { downloadRelease } from './download';
import type { Program } from './table';

export interface Source {
  label: string;
  /** Puts the program in the empty folder and gives its path, or throws the reason why not. */
  install(program: Program, folder: string, onProgress: OnProgress): Promise<string>;
}

/** Package lists of our own, for machines whose lists are empty or stale. They need no root. */
async function refreshedAptLists(folder: string): Promise<string[]> {
  const lists = join(folder, 'lists');
  await mkdir(join(lists, 'partial'), { recursive: true });
  const options = ['-o', `Dir::State::Lists=${lists}`, '-o', `Dir::Cache=${lists}`];
  await run('apt-get', [...options, 'update']);
  return options;
}

async function unpackDebianPackage(
  { name, debianPackage, debianExecutable }: Program,
  folder: string,
  onProgress: OnProgress,
): Promise<string> {
  if (!debianPackage) throw new Error('there is no such package');
  if (!findOnPath('apt-get')) throw new Error('apt-get is not installed');
  const scratch = join(folder, 'scratch');
  await mkdir(scratch);
  const fetching = debianExecutable ? withMissingDependencies(scratch) : ['download'];
  const command = [...fetching, ...debianPackage.split(' ')];
  try {
    await run('apt-get', command, scratch);
  } catch {
    onProgress('  reading the package lists…');
    await run('apt-get', [...(await refreshedAptLists(scratch)), ...command], scratch);
  }
  const archives = (await readdir(scratch)).filter((file) => file.endsWith('.deb'));
  for (const archive of archives) await run('dpkg-deb', ['-x', archive, folder], scratch);
  await rm(scratch, { recursive: true });
  return debianExecutable
    ? writeLauncher(folder, name, debianExecutable)
    : findUnpacked(folder, name);
}

async function createCondaEnvironment(
  { name, condaPackage }: Program,
  folder: string,
): Promise<string> {
  if (!condaPackage) throw new Error('there is no such package');
  const manager = ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);
  if (!manager) throw new Error('none of micromamba, mamba and conda is installed');
  const prefix = join(folder, 'environment');
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await run(manager, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, condaPackage]);
  return join(prefix, 'bin', name);
}

const SOURCES = new Map<string, Source>([
  ['download', { label: "the makers' download", install: downloadRelease }],
  ['apt', { label: 'apt', install: unpackDebianPackage }],
  ['conda', { label: 'conda-forge', install: createCondaEnvironment }],
]);

/** The sources that a comma-separated list names, in its order; all of them by default. */
export function sourcesNamed(list: string | undefined): Source[] {
  if (!list) return [...SOURCES.values()];
  return list.split(',').map((name) => {
    const source = SOURCES.get(name.trim().toLowerCase());
    if (source) return source;
    const known = [...SOURCES.keys()].join(', ');
    throw new SetupError(`TOOLGATE_PROGRAM_SOURCES names "${name.trim()}". Choose from: ${known}.`);
  });
}
