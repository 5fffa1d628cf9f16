import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { OpenApiSetup } from '@toolgate/contracts/connector';
import {
  asJsonObject,
  isJsonObject,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import { UpstreamName } from '@toolgate/contracts/primitives';
import { sha256 } from '@toolgate/service';
import { MAX_TOOL_LIST_CHARACTERS, MAX_TOOLS, messageOf, type ToolDefinition } from '../../adapter';
import { bodyOf } from './body';
import { parametersOf, withheldIn, type Withheld } from './parameters';
import { isJsonType, type Plan } from './plan';
import { follow, textOr } from './references';
import { Schemas } from './schema';
import { serverChooser } from './servers';

const METHODS = ['GET', 'HEAD', 'OPTIONS', 'POST', 'PUT', 'PATCH', 'DELETE'];
const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];
const MAX_TOOL_CHARACTERS = 1_000_000;
const MAX_MADE_UP_NAME = 200;
const OPERATIONS_AT_ONCE = 25;

interface Operation {
  name: string;
  method: string;
  path: string;
  item: JsonObject;
  fields: JsonObject;
}

interface Reading {
  document: JsonObject;
  schemas: Schemas;
  withheld: Withheld;
  serverOf(servers: unknown): string | undefined;
}

export interface Imported {
  tools: ToolDefinition[];
  leftOut: { operation: string; why: string }[];
}

function nameOf(method: string, path: string, { operationId }: JsonObject): string {
  const given = textOr(operationId);
  if (UpstreamName.safeParse(given).success) return given as string;
  const parts = path.replaceAll('{', '/by/').match(/[\p{L}\p{N}]+/gu) ?? [];
  return [method.toLowerCase(), ...parts].join('_').slice(0, MAX_MADE_UP_NAME);
}

function operationsAt(path: string, item: JsonObject): Operation[] {
  return Object.entries(item).flatMap(([key, fields]) => {
    const method = key.toUpperCase();
    if (!METHODS.includes(method) || !isJsonObject(fields)) return [];
    return [{ name: nameOf(method, path, fields), method, path, item, fields }];
  });
}

/** Operations that share a name are all renamed, so their order in the document does not matter. */
function withUniqueNames(operations: Operation[]): Operation[] {
  const uses = new Map<string, number>();
  for (const { name } of operations) uses.set(name, (uses.get(name) ?? 0) + 1);
  return operations.map((each) => {
    if (uses.get(each.name) === 1) return each;
    return { ...each, name: `${each.name}_${sha256(`${each.method} ${each.path}`).slice(0, 8)}` };
  });
}

function acceptOf(responses: unknown, document: JsonObject): string | undefined {
  const [, success] =
    Object.entries(asJsonObject(responses)).find(([code]) => code[0] === '2') ?? [];
  try {
    const json = Object.keys(asJsonObject(follow(document, success).content)).find(isJsonType);
    return json && `${json}, */*;q=0.5`;
  } catch {
    // An operation works without a description of its reply.
    return undefined;
  }
}

function toTool(operation: Operation, reading: Reading): { tool: ToolDefinition; size: number } {
  const { name, method, item, fields } = operation;
  const { document, schemas, withheld } = reading;
  // Some documents tell two operations on one path apart by a fragment.
  const path = operation.path.replace(/#.*/s, '');
  if (!path.startsWith('/')) throw new Error('Its path does not start with "/".');
  const body = ['GET', 'HEAD'].includes(method) ? undefined : bodyOf(document, fields.requestBody);
  const lists = [item.parameters, fields.parameters];
  const parameters = parametersOf(document, { path, lists, hasBody: Boolean(body) }, withheld);

  const inputs = [
    ...parameters.map((each) => ({ ...each, argument: each.plan.argument })),
    ...(body ? [{ ...body, argument: 'body' }] : []),
  ];
  const references = new Set<string>();
  const properties = inputs.map(({ argument, schema, description }) => {
    const converted = asJsonObject(schemas.convert(follow(document, schema), references));
    return [argument, { ...converted, ...(description && { description: description.trim() }) }];
  });
  const inputSchema: JsonObject = {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: inputs.filter(({ isRequired }) => isRequired).map(({ argument }) => argument),
    additionalProperties: false,
  };
  const plan: Plan = {
    method,
    server: reading.serverOf(fields.servers ?? item.servers),
    path,
    parameters: parameters.map((each) => each.plan),
    withheld: [...withheld].flatMap((key) => /^(?:query|cookie) (.*)$/s.exec(key)?.[1] ?? []),
    body: body?.plan,
    accept: acceptOf(fields.responses, document),
  };
  const prose = [fields.deprecated === true && 'Deprecated.', fields.summary, fields.description];
  const tool = {
    name,
    description: [...new Set(prose.flatMap((each) => textOr(each) ?? []))].join('\n\n'),
    inputSchema,
    annotations: { readOnlyHint: SAFE_METHODS.includes(method) },
    _meta: { openapi: plan },
  };
  tool.description ||= `${method} ${path}`;

  const { $defs, characters } = schemas.gather(references);
  const size = stringifyExact(tool).length + characters;
  if (size > MAX_TOOL_CHARACTERS) throw new Error('Its definition is over 1,000,000 characters.');
  if (references.size > 0) inputSchema.$defs = $defs;
  return { tool, size };
}

/** A tool for each operation. One that cannot be understood is left out, and the rest stand. */
export async function importTools(document: JsonObject, setup: OpenApiSetup): Promise<Imported> {
  const reading = {
    document,
    schemas: new Schemas(document),
    withheld: withheldIn(document, Object.keys(setup.headers)),
    serverOf: serverChooser(document, setup),
  };
  const { tools, leftOut }: Imported = { tools: [], leftOut: [] };
  function attempt<Value>(operation: string, work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      leftOut.push({ operation, why: messageOf(error) });
      return undefined;
    }
  }

  const operations = Object.entries(asJsonObject(document.paths)).flatMap(
    ([path, item]) => attempt(path, () => operationsAt(path, follow(document, item))) ?? [],
  );
  if (operations.length > MAX_TOOLS) throw tooMuch('has more than 10,000 operations');
  let characters = 0;
  for (const [index, operation] of withUniqueNames(operations).entries()) {
    if (index % OPERATIONS_AT_ONCE === 0) await letOthersRun();
    const made = attempt(operation.name, () => toTool(operation, reading));
    if (made) tools.push(made.tool);
    characters += made?.size ?? 0;
    if (characters > MAX_TOOL_LIST_CHARACTERS) throw tooMuch('makes more than 32 MiB of tools');
  }
  if (tools.length > 0) return { tools, leftOut };
  const example = leftOut[0] ? ` ${leftOut[0].operation}: ${leftOut[0].why}` : '';
  throw new Error(`The OpenAPI document has no operation that can be used.${example}`);
}

function tooMuch(fault: string): Error {
  return new Error(`The OpenAPI document ${fault}. Keep only the paths that agents need.`);
}
