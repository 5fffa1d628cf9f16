import { z } from 'zod';
import { ERP_KIND } from './erp';
import { GITHUB_KIND } from './github';
import { JIRA_KIND } from './jira';
import { KNOWLEDGE_BASE_KIND } from './knowledge-base';
import { MCP_KIND } from './mcp';
import { OPENAPI_KIND } from './openapi';
import { MODEL_KIND, SEARCH_KIND } from './providers';

export * from './erp';
export * from './github';
export * from './jira';
export * from './knowledge-base';
export * from './mcp';
export * from './openapi';
export * from './providers';
export * from './parts';

/** Each kind of connection, under the name that its set-up has in the file and the API. */
export const KINDS = {
  mcp: MCP_KIND,
  openapi: OPENAPI_KIND,
  knowledge_base: KNOWLEDGE_BASE_KIND,
  search: SEARCH_KIND,
  model: MODEL_KIND,
  github: GITHUB_KIND,
  jira: JIRA_KIND,
  netsuite: ERP_KIND,
  sap: ERP_KIND,
};

type Origin = 'file' | 'api' | 'replacement';

export type Kind = keyof typeof KINDS;
export const Kind = z.enum(Object.keys(KINDS) as [Kind]);

export type SetupOf<Of extends Kind> = z.output<(typeof KINDS)[Of]['file']>;

/** A connection's set-up stands under the name of its kind. */
export type Setups = { [Of in Kind]?: SetupOf<Of> };

function fieldsFor<From extends Origin>(
  origin: From,
): { [Of in Kind]: z.ZodOptional<(typeof KINDS)[Of][From]> } {
  const fields = Kind.options.map((kind) => [kind, KINDS[kind][origin].optional()]);
  return Object.fromEntries(fields) as never;
}

export const FILE_SETUPS = fieldsFor('file');
export const API_SETUPS = fieldsFor('api');
export const REPLACEMENT_SETUPS = fieldsFor('replacement');

export function kindsIn(connection: Partial<Record<Kind, unknown>>): Kind[] {
  return Kind.options.filter((kind) => connection[kind] !== undefined);
}

/** Separates a connection's set-up, if it has one, from its other fields. */
export function splitSetup<Fields extends Setups>(
  fields: Fields,
): { setup: Setups | undefined; rest: Omit<Fields, Kind> } {
  const [kind] = kindsIn(fields);
  const rest = Object.entries(fields).filter(([name]) => !Object.hasOwn(KINDS, name));
  return { setup: kind && { [kind]: fields[kind] }, rest: Object.fromEntries(rest) as never };
}

export const ONE_KIND = `Give exactly one of ${Kind.options.map((kind) => `"${kind}"`).join(', ')}`;

export function hasOneKind(connection: Partial<Record<Kind, unknown>>): boolean {
  return kindsIn(connection).length === 1;
}
