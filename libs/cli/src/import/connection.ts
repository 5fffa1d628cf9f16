import { resolve } from 'node:path';
import { ConnectionId, isJsonObject, McpUrl, type JsonObject } from '@toolgate/contracts';
import { z } from 'zod';
import { holdsSecret, isSecretName, isSecretSetting } from './secrets';
import { hasReference, Unimportable, type ServerVariables } from './variables';

const Value = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Values = z.record(z.string(), Value.nullable()).nullish();

const Server = z.object({
  command: z.string().trim().min(1).optional(),
  args: z.array(Value).nullish(),
  env: Values,
  url: z.string().trim().optional(),
  headers: Values,
  disabled: z.boolean().optional(),
});
type Server = z.infer<typeof Server>;

/** Toolgate finds a server's transport by itself. */
const UNDERSTOOD = new Set([...Object.keys(Server.shape), 'type', 'transport']);

const RELATIVE_PATH = /^\.\.?([\\/]|$)/;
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

function settingsOf(values: Server['env'], variables: ServerVariables): JsonObject | undefined {
  const settings = Object.entries(values ?? {}).flatMap(([label, value]) => {
    if (value === null) return [];
    const isSecret = isSecretSetting(label, value);
    return [[label, variables.rewrite(value, { label, isSecret })] as const];
  });
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}

function toCommand(server: Server, variables: ServerVariables, folder: string): JsonObject {
  // A command runs in the configuration's folder, which need not be the project's.
  const placed = (text: string): string =>
    RELATIVE_PATH.test(text) ? resolve(folder, text) : text;
  const written = server.args ?? [];
  const args = written.map((arg, index) => {
    const flag = /^-[\w-]+$/.exec(written[index - 1] ?? '')?.[0];
    const isFlagsValue = flag !== undefined && isSecretName(flag) && !arg.startsWith('--');
    const isSecret = isFlagsValue || holdsSecret(arg);
    return variables.rewrite(placed(arg), { label: isFlagsValue ? flag : 'argument', isSecret });
  });
  const program = server.command ?? '';
  const isSecret = /\s/.test(program) && holdsSecret(program);
  const command = variables.rewrite(placed(program), { label: 'command', isSecret });
  return { command, args, env: settingsOf(server.env, variables) };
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
  const unused = isCommand ? 'headers' : 'env';
  return {
    mcp: isCommand ? toCommand(server, variables, folder) : toUrl(server, variables),
    dropped: Object.keys(entry).filter((key) => !UNDERSTOOD.has(key) || key === unused),
  };
}
