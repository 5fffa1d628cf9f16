import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram, type Program, type ProgramOptions } from '@toolgate/testing';

const launched: Program[] = [];

export function launch(args: string[], options?: ProgramOptions) {
  const program = runProgram('toolgate', args, options);
  launched.push(program);
  return program;
}

export async function stopEverything() {
  await Promise.all(launched.splice(0).map((program) => program.kill()));
}

/** Runs a command to its end. */
export async function toolgate(args: string[], options?: ProgramOptions) {
  const program = launch(args, options);
  const code = await program.ended;
  return { code, stdout: program.stdout(), stderr: program.stderr() };
}

/** Runs `toolgate start` until it is ready, and reads what it printed as a script would. */
export async function start(cwd: string, flags: string[] = [], env = {}) {
  const program = launch(['start', '--port', '0', ...flags], { cwd, env });
  const address = () => /^Toolgate is ready at (\S+)\n/m.exec(program.stdout())?.[1];
  await program.until(() => address() !== undefined);
  const issued = [...program.stdout().matchAll(/^(?:key|token) (\S+) (\S+)$/gm)];
  const secrets = Object.fromEntries(issued.map(([, id, secret]) => [id, secret]));
  return { ...program, url: address() as string, secrets };
}

export type Started = Awaited<ReturnType<typeof start>>;

function livingProcesses() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...lines.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(([, pid, parent, args]) => {
    return { pid: Number(pid), parent: Number(parent), args };
  });
}

export function descendantsOf(pid: number, all = livingProcesses()): typeof all {
  const children = all.filter(({ parent }) => parent === pid);
  return children.flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export function stillRunning(processes: { pid: number }[]) {
  return livingProcesses().filter(({ pid }) => processes.some((known) => known.pid === pid));
}

export function filesUnder(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((file) => join(file.parentPath, file.name));
}
