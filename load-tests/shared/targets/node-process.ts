import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onCleanUp } from '../run-and-clean-up';

export interface NodeProcess {
  pid: number;
  residentMegabytes(): number;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** A first start may have to install its servers. */
const READY_TIMEOUT_MS = 600_000;
const KEPT_OUTPUT_CHARACTERS = 4000;
const SERVER_SETTING = /^(NATS_|MONGODB_|OTEL_)/;

/** A path relative to `dist`, where the running script is. */
export function built(path: string): string {
  return resolve(dirname(process.argv[1] ?? ''), path);
}

function wordsOfFirstLine(): string[] {
  const [interpreter = ''] = readFileSync(built('toolgate.js'), 'utf8').split('\n');
  return interpreter.split(' ');
}

/** Those that the `toolgate` command starts Node with. */
function nodeFlags(): string[] {
  return wordsOfFirstLine().filter((word) => word.startsWith('--'));
}

/** The variables that the `toolgate` command starts Node with. */
function nodeSettings(): Record<string, string> {
  const assignments = wordsOfFirstLine().filter((word) => /^\w+=/.test(word));
  return Object.fromEntries(assignments.map((word) => word.split('=')));
}

export const ECHO_SERVER = [process.execPath, built('testing/echo-server.js')] as const;

/** Runs a program until `stop`, and resolves once `isReady` holds. */
export async function startProgram(
  program: string,
  args: string[],
  isReady: () => Promise<boolean>,
  settings: Record<string, string> = {},
): Promise<NodeProcess> {
  // Load must never reach servers that the caller's shell happens to name.
  const inherited = Object.entries(process.env).filter(([name]) => !SERVER_SETTING.test(name));
  const env = { ...Object.fromEntries(inherited), ...settings };
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => (output = (output + chunk).slice(-KEPT_OUTPUT_CHARACTERS)));
  }
  let isRunning = true;
  const ended = once(child, 'exit').then(() => {
    if (isRunning) console.error(`${program} ${args.join(' ')} ended:\n${output}`);
    isRunning = false;
  });

  const started: NodeProcess = {
    pid: child.pid as number,
    residentMegabytes() {
      const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)]);
      return (Number(kibibytes) * 1024) / 1e6;
    },
    async stop(signal) {
      isRunning = false;
      child.kill(signal);
      await ended;
    },
  };
  onCleanUp(started.stop);

  const deadline = performance.now() + READY_TIMEOUT_MS;
  while (!(await isReady().catch(() => false))) {
    if (!isRunning) throw new Error('A target ended before it was ready.');
    if (performance.now() > deadline) throw new Error(`A target never got ready:\n${output}`);
    await sleep(25);
  }
  return started;
}

/** Runs a script with the flags that Toolgate starts Node with. */
export function startNode(
  args: string[],
  isReady: () => Promise<boolean>,
  settings?: Record<string, string>,
): Promise<NodeProcess> {
  return startProgram(process.execPath, [...nodeFlags(), ...args], isReady, {
    ...nodeSettings(),
    ...settings,
  });
}
