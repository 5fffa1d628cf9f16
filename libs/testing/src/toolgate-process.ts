import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pauseSince } from './wait-for';

export type Environment = Record<string, string | undefined>;

/** One of the built programs, running as a child of the test. */
export interface Program {
  pid: number;
  stdout(): string;
  stderr(): string;
  /** Resolves with the exit code, or with the signal that ended it. */
  ended: Promise<number | NodeJS.Signals>;
  /** Waits for a condition, and fails with the program's output if it ends first. */
  until(check: () => boolean | Promise<boolean>): Promise<void>;
  /** Sends the signal and, if it is one that ends a process, waits for the end. */
  kill(signal?: NodeJS.Signals): Promise<void>;
}

export interface ProgramOptions {
  cwd?: string;
  env?: Environment;
  input?: string;
}

const START_TIMEOUT_MS = 55_000;
const STOP_TIMEOUT_MS = 30_000;
const PRELOADS = ['end-with-parent', 'stay-on-loopback'];
const SETTING = /^(NATS_|MONGODB_|OTEL_|LOG_LEVEL$|TOOLGATE_(?!CACHE_DIR|PROGRAM_SOURCES))/;

export const inCheckout = (path: string): string =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** A test must never reach servers that the developer's shell happens to name. */
function inheritedEnvironment(): Environment {
  const kept = Object.entries(process.env).filter(([name]) => !SETTING.test(name));
  const PATH = [process.env.PATH, inCheckout('node_modules/.bin')].join(delimiter);
  // A run starts the same programs hundreds of times, and Node 22 and later can compile them once.
  const { TOOLGATE_TEST_DIR } = process.env;
  const NODE_COMPILE_CACHE = TOOLGATE_TEST_DIR && join(TOOLGATE_TEST_DIR, 'compiled');
  return { ...Object.fromEntries(kept), PATH, NODE_COMPILE_CACHE };
}

/** Runs a program of the build in `folder` so that it keeps to loopback and ends with its parent. */
export function nodeArgumentsFor(folder: string, name: string): string[] {
  const preloads = PRELOADS.map((preload) => `--import=${join(folder, 'testing', preload)}.js`);
  return [...preloads, join(folder, `${name}.js`)];
}

/** Runs `dist/<name>.js`. */
export function runProgram(name: string, args: string[], options: ProgramOptions = {}): Program {
  const child = spawn(process.execPath, [...nodeArgumentsFor(inCheckout('dist'), name), ...args], {
    cwd: options.cwd,
    env: { ...inheritedEnvironment(), ...options.env },
  });
  child.stdin.on('error', () => undefined).end(options.input);
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  let hasEnded = false;
  const ended = once(child, 'close').then(([code, signal]) => {
    hasEnded = true;
    return signal ?? code;
  });

  async function until(check: () => boolean | Promise<boolean>): Promise<void> {
    const startedAt = performance.now();
    while (!(await check())) {
      if (hasEnded || performance.now() - startedAt > START_TIMEOUT_MS) {
        const what = hasEnded ? `ended (${await ended})` : 'took too long';
        throw new Error(`${name} ${what}:\n${output.stdout}${output.stderr}`);
      }
      await pauseSince(startedAt);
    }
  }

  async function kill(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    child.kill(signal);
    if (signal === 'SIGSTOP' || signal === 'SIGCONT') return;
    // A frozen process acts on the signal only once it thaws.
    child.kill('SIGCONT');
    const killer = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await ended;
    clearTimeout(killer);
  }

  return {
    pid: child.pid as number,
    stdout: () => output.stdout,
    stderr: () => output.stderr,
    ended,
    until,
    kill,
  };
}
