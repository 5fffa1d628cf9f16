import { existsSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockFile } from '../lock';
import { findProgram } from '../programs/find';
import type { OnProgress } from '../programs/commands';
import type { ProgramName } from '../programs/table';
import { reasonOf, SetupError } from '../setup-error';
import { freePort } from './free-port';
import { GRACE_SECONDS, supervise, type Command, type Supervised } from './supervise';

export interface ServerOptions {
  dataDir: string;
  onProgress: OnProgress;
  /** A free one, unless given. */
  port?: number;
}

export interface Server {
  url: string;
  /** Resolves with a message for the user if the server ends by itself; never after `stop`. */
  exited: Promise<string>;
  signal(signal: NodeJS.Signals): void;
  stop(): Promise<void>;
}

/** What is particular to one kind of server. */
export interface Recipe<Access> {
  program: ProgramName;
  /** The server's own folder under the data directory, which is also its working directory. */
  folder: string;
  env?: Record<string, string>;
  niceness?: number;
  /** What the server logs once it accepts connections. */
  readyLogLine: string;
  /** The reason for a failure, if this line of the log gives one. */
  faultIn(line: string): string | undefined;
  /** Writes the server's files into `folder`. Its arguments name them by relative paths. */
  prepare(folder: string, address: Address): Promise<Plan<Access>>;
}

export interface Address {
  /** Where the server listens. In a container, that is not the host by which clients reach it. */
  bind: string;
  host: string;
  port: number;
}

export interface Plan<Access> {
  args: string[];
  /** Those that it listens on besides the address's own. */
  otherPorts?: number[];
  /** How clients get in. */
  access: Access;
  /** Set-up that needs the running server. */
  initialise?(until: Until): Promise<void>;
}

/** Waits for a condition, and throws if the server ends or takes too long. */
export type Until = (check: () => Promise<boolean>) => Promise<void>;

type Launched<Access> = Access & Omit<Server, 'url'>;

const START_TIMEOUT_SECONDS = 120;
const LOOPBACK = '127.0.0.1';
const POLL_MS = 20;
const PORT_ATTEMPTS = 3;

export async function launch<Access>(
  recipe: Recipe<Access>,
  { dataDir, onProgress, port }: ServerOptions,
): Promise<Launched<Access>> {
  const program = await findProgram(recipe.program, onProgress);
  const folder = resolve(dataDir, recipe.folder);
  const lock = await lockFile(join(folder, 'lock'), (GRACE_SECONDS + 5) * 1000, () =>
    onProgress(`Waiting for the previous ${recipe.program} to end…`),
  );
  if (!lock) {
    throw new SetupError(`Another ${recipe.program} is still using ${folder}. Stop it first.`);
  }

  const logPath = join(folder, 'server.log');
  const command = { program, folder, logPath, lockDescriptor: lock.descriptor };
  try {
    if (existsSync(logPath)) await rename(logPath, join(folder, 'previous.log'));
    return await startOnPort(recipe, command, port);
  } finally {
    // From here on the server holds the lock, through the descriptor that it inherited.
    await lock.release();
  }
}

async function startOnPort<Access>(
  recipe: Recipe<Access>,
  command: Omit<Command, 'args'>,
  port: number | undefined,
): Promise<Launched<Access>> {
  const explain = async (what: string): Promise<string> => {
    const lines = (await readFile(command.logPath, 'utf8').catch(() => '')).split('\n');
    const fault = lines.map(recipe.faultIn).find(Boolean);
    const reason = fault ? `: ${fault}` : '';
    return `${recipe.program} ${what}${reason}. Its log is ${command.logPath}`;
  };

  for (let attempt = 1; ; attempt++) {
    const address = { bind: LOOPBACK, host: LOOPBACK, port: port ?? (await freePort()) };
    const plan = await recipe.prepare(command.folder, address);
    const { env, niceness } = recipe;
    const server = await supervise({ ...command, args: plan.args, env, niceness });
    const until = whileStarting(server);
    const logged = async (text: string | RegExp): Promise<boolean> =>
      new RegExp(text).test(await readFile(command.logPath, 'utf8'));
    try {
      await until(() => logged(recipe.readyLogLine));
      await plan.initialise?.(until);
      return { ...plan.access, ...watch(server, explain) };
    } catch (error) {
      await server.stop();
      // Another process can take the port between our choosing it and the server's binding it.
      if (attempt < PORT_ATTEMPTS && (await logged(/address already in use/i))) continue;
      throw new SetupError(await explain(`did not start (${reasonOf(error)})`));
    }
  }
}

function whileStarting(server: Supervised): Until {
  const deadline = performance.now() + START_TIMEOUT_SECONDS * 1000;
  return async (check) => {
    while (!(await check())) {
      if (!server.isRunning()) throw new Error(await server.ended);
      if (performance.now() > deadline) throw new Error(`not ready in ${START_TIMEOUT_SECONDS} s`);
      await sleep(POLL_MS);
    }
  };
}

function watch(
  server: Supervised,
  explain: (what: string) => Promise<string>,
): Omit<Server, 'url'> {
  let stopping = false;
  return {
    exited: new Promise((report) => {
      void server.ended.then((how) => {
        if (!stopping) report(explain(`ended unexpectedly (${how})`));
      });
    }),
    signal: server.signal,
    stop() {
      stopping = true;
      return server.stop();
    },
  };
}
