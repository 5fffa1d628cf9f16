import { asJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { typoAdviceNear } from '@toolgate/wording';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { UsageError } from '../usage-error';

export interface ListedServer {
  name: string;
  entry: unknown;
  /** The project that the file lists it under, if any. */
  project?: string;
}

export interface ServerFile {
  servers: ListedServer[];
  /** The defaults of VS Code's `inputs`, by id. */
  inputDefaults: Map<string, string>;
}

function parseWithComments(text: string, file: string): unknown {
  if (text.trim() === '') throw new UsageError(`${file} is empty.`);
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new UsageError(`${file} is nested too deeply to be a list of MCP servers.`);
  }
  const [first] = errors;
  if (first === undefined) return value;
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
  const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  // These files may have comments, so a comment is never the cause.
  const advice = typoAdviceNear(
    text.split(/\r\n?|\n/).map((each) => each.replace(/^\s*\/\/.*/, '')),
    line,
  );
  const why = `${fault.toLowerCase()}.${advice ? ` ${advice}.` : ''}`;
  throw new UsageError(`${file} is not valid JSON. Line ${line}: ${why}`);
}

function serversIn(section: JsonObject, project?: string): ListedServer[] {
  return [section.mcpServers, section.servers, section['mcp.servers']]
    .flatMap((list) => Object.entries(asJsonObject(list)))
    .map(([name, entry]) => ({ name, entry, project }));
}

/** Reads the file of Claude Desktop, Claude Code, Cursor or VS Code. */
export function parseServerFile(text: string, file: string): ServerFile {
  const root = asJsonObject(parseWithComments(text, file));
  const settings = asJsonObject(root.mcp);
  const projects = Object.entries(asJsonObject(root.projects));
  const servers = [
    ...serversIn(root),
    ...serversIn(settings),
    ...projects.flatMap(([folder, project]) => serversIn(asJsonObject(project), folder)),
  ];
  if (servers.length === 0) {
    throw new UsageError(`${file} lists no servers under "mcpServers" or "servers".`);
  }

  const inputDefaults = new Map<string, string>();
  for (const { id, default: value } of [root.inputs, settings.inputs].flat().map(asJsonObject)) {
    if (typeof id === 'string' && typeof value === 'string') inputDefaults.set(id, value);
  }
  return { servers, inputDefaults };
}
