import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { McpUrl } from '@toolgate/contracts/connector';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { ConnectionId } from '@toolgate/contracts/primitives';
import { z } from 'zod';
import { holdsSecret, isSecretName, isSecretSetting } from './secrets';
import { hasReference, Unimportable, type ServerVariables } from './variables';

const Value = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Values = z.record(z.string(), Value.nullable()).nullish();

const Server = z.object({
  command: z.string().trim().min(1).optional(),
  args: z.array(Value).nullish(),
  env: Values,
  cwd: z.string().trim().nullish(),
  url: z.string().trim().optional(),
  headers: Values,
  disabled: z.boolean().optional(),
});
type Server = z.infer<typeof Server>;

/** Toolgate finds a server's transport by itself. */
const UNDERSTOOD = new Set([...Object.keys(Server.shape), 'type', 'transport']);

const RELATIVE_PATH = /^\.\.?([\\/]|$)/;
const FLAG_WITH_VALUE = /^(--[\w-]+=)?(.*)$/s;
const NAME_OF_PATH = /(\b|_)(dir|directory|file|folder|path|repo|repository|root)=?$/i;
const FILE_SERVER = /server-filesystem/;
const STARTS_ELSEWHERE = /^(~|\$\{)/;
const MAX_ID_LENGTH = 28;

/** A server's name as a connection id, unlike any of `others`. */
export function idFor(name: string, others: ReadonlySet<string>): string {
  const plain = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^A-Za-z0-9_-]+|_{2,}/g, '-');
  const fitted = (text: string): string =>
    text
      .replace(/^[-_]+/, '')
      .slice(0, MAX_ID_LENGTH)
      .replace(/[-_]+$/, '');
  const isValid = ConnectionId.safeParse(fitted(plain)).success;
  const base = fitted(isValid ? plain : `mcp-${plain}`);
  let id = base;
  for (let count = 2; others.has(id); count += 1) id = `${base}-${count}`;
  return id;
}

function settingsOf(
  values: Server['env'],
  variables: ServerVariables,
  placed: (text: string, isExpected: boolean) => string = (text) => text,
): JsonObject | undefined {
  const settings = Object.entries(values ?? {}).flatMap(([label, value]) => {
    if (value === null) return [];
    const isSecret = isSecretSetting(label, value);
    const text = placed(value, NAME_OF_PATH.test(label));
    return [[label, variables.rewrite(text, { label, isSecret })] as const];
  });
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}

/**
 * A path that the server's client would have taken from the project's folder, made whole. A bare
 * word may be a subcommand, so it counts only where a path is expected.
 */
function inProject(text: string, folder: string, isExpected: boolean): string {
  const [, flag = '', path = ''] = FLAG_WITH_VALUE.exec(text) ?? [];
  const mayBePath = isExpected || NAME_OF_PATH.test(flag) || /.[./]/.test(path);
  const isThere = mayBePath && /^[^/]/.test(path) && existsSync(resolve(folder, path));
  return RELATIVE_PATH.test(path) || isThere ? flag + resolve(folder, path) : text;
}

function cwdOf({ cwd }: Server, variables: ServerVariables, folder: string): string | undefined {
  if (!cwd) return undefined;
  const path = STARTS_ELSEWHERE.test(cwd) ? cwd : resolve(folder, cwd);
  return variables.rewrite(path, { label: 'cwd', isSecret: false });
}

function toCommand(server: Server, variables: ServerVariables, folder: string): JsonObject {
  const written = server.args ?? [];
  const program = server.command ?? '';
  const isFileServer = [program, ...written].some((word) => FILE_SERVER.test(word));
  // Without a `cwd` it gets a new folder, in which a relative path would lead nowhere.
  const placed = (text: string, isExpected = false): string =>
    server.cwd ? text : inProject(text, folder, isExpected);
  const args = written.map((arg, index) => {
    const flag = /^-[\w-]+$/.exec(written[index - 1] ?? '')?.[0];
    const isFlagsValue = flag !== undefined && isSecretName(flag) && !arg.startsWith('--');
    const isSecret = isFlagsValue || holdsSecret(arg);
    const text = placed(arg, isFileServer || NAME_OF_PATH.test(flag ?? ''));
    return variables.rewrite(text, { label: isFlagsValue ? flag : 'argument', isSecret });
  });
  const isSecret = /\s/.test(program) && holdsSecret(program);
  const command = variables.rewrite(placed(program), { label: 'command', isSecret });
  const env = settingsOf(server.env, variables, placed);
  return { command, args, env, cwd: cwdOf(server, variables, folder) };
}

function toUrl({ url = '', headers }: Server, variables: ServerVariables): JsonObject {
  const given = Object.entries(headers ?? {}).filter(([, value]) => value !== null);
  const [fault] = [
    ...(hasReference(url) ? [] : (McpUrl.shape.url.safeParse(url).error?.issues ?? [])),
    ...(McpUrl.shape.headers.safeParse(Object.fromEntries(given)).error?.issues ?? []),
  ];
  if (fault?.path.length === 0) throw new Unimportable('its url is not valid');
  if (fault) {
    throw new Unimportable('a header’s name is not valid, or its value is not plain ASCII');
  }
  return {
    url: variables.rewrite(url, { label: 'url', isSecret: holdsSecret(url) }),
    headers: settingsOf(headers, variables),
  };
}

/** A server's entry as the value of `mcp`, with the keys that have no counterpart there. */
export function toMcp(
  entry: unknown,
  variables: ServerVariables,
  folder: string,
): { mcp: JsonObject; dropped: string[] } {
  if (!isJsonObject(entry)) throw new Unimportable('it is not an object');
  const { data: server, error } = Server.safeParse(entry);
  if (error) throw new Unimportable(`its "${String(error.issues[0]?.path[0])}" is not valid`);
  if (server.disabled) throw new Unimportable('it is disabled');
  if ((server.command === undefined) === (server.url === undefined)) {
    throw new Unimportable('it needs either "command" or "url"');
  }
  const isCommand = server.command !== undefined;
  const unused = isCommand ? ['headers'] : ['env', 'cwd'];
  return {
    mcp: isCommand ? toCommand(server, variables, folder) : toUrl(server, variables),
    dropped: Object.keys(entry).filter((key) => !UNDERSTOOD.has(key) || unused.includes(key)),
  };
}
