import {
  isDeeperThan,
  isJsonObject,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import { MAX_TOOL_LIST_CHARACTERS, MAX_TOOLS, MIB, type ToolDefinition } from '../../adapter';
import { hasFaultyHeaderAnnotations } from './http/mirrored-headers';
import { MAX_DEFINITION_DEPTH, MAX_TOOL_PAGES } from './limits';

export interface ToolList {
  tools: ToolDefinition[];
  /** One sentence for each entry that was left out. */
  skipped: string[];
}

/** Reads every page. A list past a limit fails, since part of one would look like removed tools. */
export async function readToolList(
  fetchPage: (cursor: string | undefined) => Promise<JsonObject>,
  mirrorsHeaders: boolean = false,
): Promise<ToolList> {
  const tools = new Map<string, ToolDefinition>();
  const skipped: string[] = [];
  const cursors = new Set<string>();
  let characters = 0;
  let cursor: string | undefined;

  do {
    const page = await fetchPage(cursor);
    if (!Array.isArray(page.tools)) throw new Error('The server answered without a list of tools.');
    if (tools.size + skipped.length + page.tools.length > MAX_TOOLS) {
      throw new Error(`The server lists more than ${MAX_TOOLS} tools.`);
    }
    for (const entry of page.tools) {
      const fault = faultOf(entry, tools, mirrorsHeaders);
      if (fault !== undefined) {
        skipped.push(fault);
        continue;
      }
      characters += stringifyExact(entry).length;
      const definition = { ...entry } as ToolDefinition;
      // Some SDKs write null for a member that is absent.
      if (definition.description === null) delete definition.description;
      if (definition.annotations === null) delete definition.annotations;
      tools.set(definition.name, definition);
    }
    if (characters > MAX_TOOL_LIST_CHARACTERS) {
      throw new Error(`The list of tools is larger than ${MAX_TOOL_LIST_CHARACTERS / MIB} MiB.`);
    }
    cursor = nextCursorOf(page, cursors);
  } while (cursor !== undefined);

  return { tools: [...tools.values()], skipped };
}

function nextCursorOf({ nextCursor }: JsonObject, seen: Set<string>): string | undefined {
  if (typeof nextCursor !== 'string' || nextCursor === '') return undefined;
  if (seen.has(nextCursor)) throw new Error('The pages of the list of tools go round in a circle.');
  if (seen.add(nextCursor).size >= MAX_TOOL_PAGES) {
    throw new Error(`The list of tools has more than ${MAX_TOOL_PAGES} pages.`);
  }
  return nextCursor;
}

function faultOf(
  entry: unknown,
  earlier: Map<string, unknown>,
  mirrorsHeaders: boolean,
): string | undefined {
  if (!isJsonObject(entry) || typeof entry.name !== 'string' || entry.name === '') {
    return 'A tool has no name.';
  }
  const { name, inputSchema, description, annotations } = entry;
  if (earlier.has(name)) return `${name} is listed twice.`;
  if (!isJsonObject(inputSchema)) return `${name} has no input schema.`;
  if (typeof (description ?? '') !== 'string') return `The description of ${name} is not text.`;
  if (!isJsonObject(annotations ?? {})) return `The annotations of ${name} are not an object.`;
  if (isDeeperThan(MAX_DEFINITION_DEPTH, entry)) return `${name} is nested too deeply.`;
  if (mirrorsHeaders && hasFaultyHeaderAnnotations(inputSchema)) {
    return `${name} has an x-mcp-header that is not valid.`;
  }
  return undefined;
}
