import { constants, existsSync } from 'node:fs';
import { access, readFile, stat, statfs } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { findInstalled, findSandbox, type ProgramName } from '@toolgate/servers';
import { causeOf, listen } from '@toolgate/service';
import { fail, judgeDisk, ok, warn, type Finding } from './finding';

const MIN_KEY_LENGTH = 32;
const KEYS = ['TOOLGATE_MASTER_KEY', 'TOOLGATE_PREVIOUS_MASTER_KEY', 'TOOLGATE_OPERATOR_KEY'];
const OTHER_USERS = 0o077;
const PROBE_TIMEOUT_MS = 3000;

export async function checkProgram(name: ProgramName): Promise<Finding> {
  const complaints: string[] = [];
  const path = await findInstalled(name, (line) => complaints.push(`${line}. `));
  if (path) return ok(name, path);
  return warn(name, `${complaints.join('')}It is not installed. \`toolgate start\` will fetch it.`);
}

export function checkSandbox(): Promise<Finding> {
  const effect =
    '`toolgate start` fetches a missing one if it can. Without one, a command needs `sandbox: false`.';
  return findSandbox({ mayInstall: false, onProgress: () => undefined }).then(
    ({ program }) => ok('sandbox', program),
    (error: Error) => warn('sandbox', `${error.message} ${effect}`),
  );
}

function nearestFolder(path: string): string {
  return existsSync(path) ? path : nearestFolder(dirname(path));
}

export async function checkDataDirectory(dataDir: string): Promise<Finding[]> {
  const topic = 'data directory';
  const folder = nearestFolder(dataDir);
  try {
    if (!(await stat(folder)).isDirectory()) throw new Error('it is a file');
    await access(folder, constants.W_OK);
  } catch (error) {
    return [fail(topic, `${folder} cannot be used (${causeOf(error)}). Choose another.`)];
  }
  const { bavail, bsize } = await statfs(folder);
  const state = folder === dataDir ? dataDir : `${dataDir} will be made.`;
  return [ok(topic, state), judgeDisk('disk', bavail * bsize)];
}

export function checkGivenKeys(env: NodeJS.ProcessEnv): Finding[] {
  const short = KEYS.filter((name) => env[name] && env[name].length < MIN_KEY_LENGTH);
  return short.map((name) => fail('keys', `${name} needs ${MIN_KEY_LENGTH} characters or more.`));
}

export async function checkKeyFile(dataDir: string): Promise<Finding> {
  const path = join(dataDir, 'master.key');
  if (!existsSync(path)) {
    if (!existsSync(join(dataDir, 'mongodb'))) return ok('keys', 'The first start makes them.');
    return fail('keys', `${path} is missing. Restore it, or set TOOLGATE_MASTER_KEY to it.`);
  }
  const key = await readFile(path, 'utf8').catch(() => '');
  if (key.trim().length < MIN_KEY_LENGTH) {
    return fail('keys', `${path} is damaged or unreadable. Restore it from your copy.`);
  }
  const isShared = ((await stat(path)).mode & OTHER_USERS) !== 0;
  return isShared
    ? warn('keys', `Other users can read it. Run: chmod 600 ${path}`)
    : ok('keys', path);
}

export async function checkFreePort(host: string, port: number): Promise<Finding> {
  const server = createServer();
  try {
    await listen(server, host, port);
    server.close();
    return ok('port', `${port} is free.`);
  } catch (error) {
    return fail('port', causeOf(error));
  }
}

export async function checkDoor(host: string, port: number): Promise<Finding> {
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const isReady = await fetch(`${url}/readyz`, { signal }).then(
    (reply) => reply.ok,
    () => false,
  );
  if (isReady) return ok('port', `The gateway is ready at ${url}.`);
  return warn('port', `No gateway is ready at ${url}. If it has another port, give --port.`);
}
