import { mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  accessAt,
  isWithin,
  trace,
  viewOf,
  type Confinement,
  type Sandbox,
  type View,
} from '@toolgate/servers';
import type { StdioTarget } from '../target';
import { findCommand, type Invocation } from './invocation';
import { emptyMountPoint, programFiles } from './own-files';
import { Home } from './profile/home';
import type { Profile } from './profile/profiles';
import {
  isMemoryWithoutFile,
  mentions,
  PLACEHOLDER,
  unlockBrowserIn,
  withBrowserIn,
  withStateIn,
  type Redirected,
} from './profile/state-folders';

export interface Confined {
  sandbox: Sandbox;
  rules: Omit<Confinement, 'own'>;
  dataDir: string;
}

export interface Surroundings {
  /** Unset for `sandbox: false`. */
  confined?: Confined;
  profile?: Profile;
  isPerCaller: boolean;
}

const isTightened = (confined?: Confined): boolean =>
  (confined?.rules.read ?? confined?.rules.write) !== undefined;

function isAmongOwnPackages(invocation: Invocation): boolean {
  const named = [findCommand(invocation) ?? '', ...invocation.args];
  const files = named.flatMap((path) => trace(resolve(invocation.cwd, path))?.real ?? []);
  return files.some((file) => programFiles().some((folder) => isWithin(file, folder)));
}

/** A shared process needs a profile only if it cannot write its state in the usual place. */
export function needsProfile(invocation: Invocation, confined?: Confined): boolean {
  const cannotKeepMemory =
    confined !== undefined && isMemoryWithoutFile(invocation) && isAmongOwnPackages(invocation);
  return mentions(invocation, PLACEHOLDER) || isTightened(confined) || cannotKeepMemory;
}

function assertMayRunIn(cwd: string, { rules }: Confined): void {
  const folder = rules.hidden.find((path) => isWithin(cwd, trace(path)?.real ?? path));
  if (folder === undefined) return;
  throw new Error(
    `The server should run in ${cwd}, and ${folder} is hidden from commands. ` +
      'Give it another `cwd`, or give Toolgate a data directory that holds nothing else.',
  );
}

/** Another command may have made this folder a link to Toolgate's files. */
function assertMayWriteIn(output: string, { rules }: Confined): void {
  const real = realpathSync(output);
  if (accessAt(viewOf({ ...rules, own: [] }), real) === 'write') return;
  throw new Error(
    `The server’s output would go to ${real}, where its sandbox does not let it write. ` +
      'Give it another --output-dir, or add that one to `write`.',
  );
}

function redirect(given: Invocation, { profile, isPerCaller }: Surroundings): Redirected {
  if (profile === undefined) return { invocation: given };
  unlockBrowserIn(profile.home, profile.state);
  const invocation = withStateIn(profile.state, given);
  return isPerCaller ? withBrowserIn(profile.state, profile.name, invocation) : { invocation };
}

/** Where it may write only some folders, the system's temporary folder is not among them. */
function temporaryFolder({ sandbox }: Confined, home: string): string {
  if (sandbox.hasNamespaces) return '/dev/shm';
  mkdirSync(join(home, '.tmp'), { recursive: true });
  return join(home, '.tmp');
}

function viewFor(
  { sandbox, rules, dataDir }: Confined,
  { own, output, home }: { own: string[]; output?: string; home?: string },
): View {
  const homeMount =
    home && sandbox.hasNamespaces ? { at: emptyMountPoint(dataDir), home } : undefined;
  return viewOf({
    ...rules,
    hidden: output ? [...rules.hidden, dirname(output)] : rules.hidden,
    own: home && !homeMount ? [...own, home] : own,
    homeMount,
  });
}

/** Works out how one process is started, and makes the folders that it needs. */
export function prepareProcess(
  given: Invocation,
  surroundings: Surroundings,
): { target: StdioTarget; home?: Home } {
  const { confined, profile, isPerCaller } = surroundings;
  const cwd = realpathSync(given.cwd);
  if (confined) assertMayRunIn(cwd, confined);

  const { invocation, output } = redirect(given, surroundings);
  if (confined && output) assertMayWriteIn(output, confined);
  const state = profile && mentions(invocation, profile.state) ? profile.state : undefined;
  const own = [state, output].filter((folder) => folder !== undefined);
  const homeFolder = isPerCaller || isTightened(confined) ? profile?.home : undefined;
  const view = confined && viewFor(confined, { own, output, home: homeFolder });
  const home = homeFolder === undefined ? undefined : new Home(homeFolder, invocation, view, own);

  const env = { ...invocation.env, ...home?.env };
  if (confined && homeFolder && isTightened(confined)) {
    env.TMPDIR ??= temporaryFolder(confined, homeFolder);
  }
  const sandbox = view && { ...confined.sandbox, options: confined.sandbox.optionsFor(view, cwd) };
  return { target: { ...invocation, env, sandbox }, home };
}
