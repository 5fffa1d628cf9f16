import { sep } from 'node:path';
import { run, type OnProgress } from '../programs/commands';
import { findInstalled, findProgram } from '../programs/find';
import { reasonOf, SetupError } from '../setup-error';
import { bubblewrapOptions } from './bubblewrap';
import { seatbeltProfile } from './seatbelt';
import { viewOf, type View } from './view';

/** The system's own means of confining a program. */
export interface Sandbox {
  program: string;
  /** With them, all its children end with its process group, and folders can be seen elsewhere. */
  hasNamespaces: boolean;
  /** What goes between `program` and the command that it is to confine. */
  optionsFor(view: View, cwd: string): string[];
}

const SANDBOX_EXEC: Sandbox = {
  program: '/usr/bin/sandbox-exec',
  hasNamespaces: false,
  optionsFor: (view, cwd) => ['-p', seatbeltProfile(view, cwd)],
};

const INSTALL = 'Install bubblewrap, as with `apt install bubblewrap` or `dnf install bubblewrap`.';
const ALLOW =
  'It needs user namespaces. On Ubuntu, allow them for bwrap in an AppArmor profile, or run ' +
  '`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. For a container, see docs/commands.md.';

/** A connection that cannot start asks again and again, and one try at the sources is enough. */
let hasTriedInstalling = false;

function bubblewrap(program: string, first: string[]): Sandbox {
  return {
    program,
    hasNamespaces: true,
    optionsFor: (view, cwd) => [...first, ...bubblewrapOptions(view, cwd), '--'],
  };
}

/** Being installed does not show that the kernel, or a container, lets it run. */
async function probed(sandbox: Sandbox): Promise<Sandbox> {
  const view = viewOf({ hidden: [], readOnly: [process.execPath], own: [], network: true });
  await run(sandbox.program, [...sandbox.optionsFor(view, sep), '/bin/sh', '-c', ':']);
  return sandbox;
}

async function findBubblewrap(find: typeof findInstalled, tell: OnProgress): Promise<Sandbox> {
  const program = await find('bwrap', tell).catch(() => undefined);
  if (program === undefined) throw new SetupError(`bubblewrap is missing. ${INSTALL}`);
  // Root gets no user namespace unless it asks, and in a container it can do nothing without one.
  return probed(bubblewrap(program, []))
    .catch(() => probed(bubblewrap(program, ['--unshare-user'])))
    .catch((error: unknown) => {
      throw new SetupError(`bubblewrap cannot run here (${reasonOf(error)}). ${ALLOW}`);
    });
}

/** A sandbox that has just run a command. A rejection says why there is none, and how to get one. */
export function findSandbox(options: {
  mayInstall: boolean;
  onProgress: OnProgress;
}): Promise<Sandbox> {
  if (process.platform !== 'darwin') {
    const find = options.mayInstall && !hasTriedInstalling ? findProgram : findInstalled;
    hasTriedInstalling ||= options.mayInstall;
    return findBubblewrap(find, options.onProgress);
  }
  return probed(SANDBOX_EXEC).catch((error: unknown) => {
    const advice = 'It does not work inside another sandbox, so start Toolgate from a terminal.';
    throw new SetupError(`sandbox-exec cannot run here (${reasonOf(error)}). ${advice}`);
  });
}
