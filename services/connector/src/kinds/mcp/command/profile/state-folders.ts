import { mkdirSync, readFileSync, unlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { asJsonObject } from '@toolgate/contracts/json';
import { pathFrom, type Invocation } from '../invocation';
import { namesIn } from './mirror';

const BROWSER_DATA = 'browser';
const DEFAULT_BROWSER_DATA = ['.cache', '.xdg_cache_home'].map((at) => `${at}/ms-playwright-mcp`);

/** In `args` and `env`, it stands for a folder of the caller's own. */
export const PLACEHOLDER = '{{profile}}';

/** One setting of a server, which a flag gives, or else a variable. */
interface Setting {
  flag?: RegExp;
  variable: string;
}

const USER_DATA = { flag: /^--user-?data-?dir$/i, variable: 'PLAYWRIGHT_MCP_USER_DATA_DIR' };
const OUTPUT = { flag: /^--output-dir$/, variable: 'PLAYWRIGHT_MCP_OUTPUT_DIR' };
const CONFIG = { flag: /^--config$/, variable: 'PLAYWRIGHT_MCP_CONFIG' };
const MEMORY = { variable: 'MEMORY_FILE_PATH' };

export interface Redirected {
  invocation: Invocation;
  /** A folder outside the profile that is this caller's, among those of the others. */
  output?: string;
}

function flagIndex({ args }: Invocation, { flag }: Setting): number {
  return args.findLastIndex((arg) => flag?.test(arg.split('=')[0] as string));
}

function valueOf(invocation: Invocation, setting: Setting): string | undefined {
  const index = flagIndex(invocation, setting);
  if (index < 0) return invocation.env[setting.variable];
  return /=(.*)/s.exec(invocation.args[index] as string)?.[1] ?? invocation.args[index + 1];
}

function withValue(invocation: Invocation, setting: Setting, value: string): Invocation {
  const index = flagIndex(invocation, setting);
  if (index < 0) return { ...invocation, env: { ...invocation.env, [setting.variable]: value } };
  const [flag, joined] = (invocation.args[index] as string).split('=');
  const args =
    joined === undefined
      ? invocation.args.toSpliced(index + 1, 1, value)
      : invocation.args.with(index, `${flag}=${value}`);
  return { ...invocation, args };
}

const isOf = ({ command, args }: Invocation, name: RegExp): boolean =>
  [command, ...args].some((word) => name.test(word));

/** The memory server keeps its file beside its own program, unless it is told where. */
export function isMemoryWithoutFile(invocation: Invocation): boolean {
  return isOf(invocation, /server-memory/) && valueOf(invocation, MEMORY) === undefined;
}

export function mentions({ args, env }: Invocation, text: string): boolean {
  return [...args, ...Object.values(env)].some((value) => value.includes(text));
}

/** The folders that Playwright's own file names. Its variables win over that file. */
function playwrightConfig(invocation: Invocation): { userDataDir?: unknown; outputDir?: unknown } {
  try {
    const file = resolve(invocation.cwd, valueOf(invocation, CONFIG) ?? '');
    const { browser, outputDir } = asJsonObject(JSON.parse(readFileSync(file, 'utf8')));
    return { userDataDir: asJsonObject(browser).userDataDir, outputDir };
  } catch {
    return {};
  }
}

/** Fills in the placeholder, and gives the memory server a file. */
export function withStateIn(state: string, given: Invocation): Invocation {
  const fill = (text: string): string => text.replaceAll(PLACEHOLDER, () => state);
  const env = Object.entries(given.env).map(([name, value]) => [name, fill(value)] as const);
  const invocation = { ...given, args: given.args.map(fill), env: Object.fromEntries(env) };
  if (!isMemoryWithoutFile(invocation)) return invocation;
  return withValue(invocation, MEMORY, join(state, 'memory.jsonl'));
}

/** Gives one caller its own browser data, and its own folder for snapshots and downloads. */
export function withBrowserIn(state: string, name: string, given: Invocation): Redirected {
  const isPlaywright = isOf(given, /playwright[/-]mcp/);
  const config = isPlaywright ? playwrightConfig(given) : {};
  const hasUserData = valueOf(given, USER_DATA) ?? config.userDataDir;
  const invocation = hasUserData ? withValue(given, USER_DATA, join(state, BROWSER_DATA)) : given;
  if (!isPlaywright) return { invocation };

  const chosen = valueOf(given, OUTPUT) ?? config.outputDir;
  if (typeof chosen !== 'string' || chosen.startsWith(state)) {
    return { invocation: withValue(invocation, OUTPUT, join(state, 'output')) };
  }
  const output = join(pathFrom(given.cwd, chosen), 'callers', name);
  mkdirSync(output, { recursive: true });
  return { invocation: withValue(invocation, OUTPUT, output), output };
}

/** A killed Chromium leaves its process id in a lock, and a new sandbox gives the same ids out again. */
export function unlockBrowserIn(home: string, state: string): void {
  const defaults = DEFAULT_BROWSER_DATA.map((at) => join(home, at)).flatMap((folder) =>
    namesIn(folder).map((name) => join(folder, name)),
  );
  for (const folder of [join(state, BROWSER_DATA), ...defaults]) {
    if (namesIn(folder).includes('SingletonLock')) unlinkSync(join(folder, 'SingletonLock'));
  }
}
