import { z } from 'zod';
import { ErpFileSetup, ErpSetup } from './erp';
import { GitHubFileSetup, GitHubSetup } from './github';
import { JiraFileSetup, JiraSetup } from './jira';
import { KnowledgeBaseSetup } from './knowledge-base';
import { McpSetup, McpUrl } from './mcp';
import { OpenApiSetup, OpenApiUpload } from './openapi';
import { ModelSetup, SearchSetup } from './providers';

export * from './erp';
export * from './github';
export * from './jira';
export * from './knowledge-base';
export * from './mcp';
export * from './openapi';
export * from './providers';
export * from './parts';

/** Each kind of connection, with its set-up in the configuration file and through the API. */
const KINDS = {
  mcp: { file: McpSetup, api: McpUrl },
  openapi: { file: OpenApiSetup, api: OpenApiUpload },
  knowledge_base: { file: KnowledgeBaseSetup, api: KnowledgeBaseSetup },
  search: { file: SearchSetup, api: SearchSetup },
  model: { file: ModelSetup, api: ModelSetup },
  github: { file: GitHubFileSetup, api: GitHubSetup },
  jira: { file: JiraFileSetup, api: JiraSetup },
  netsuite: { file: ErpFileSetup, api: ErpSetup },
  sap: { file: ErpFileSetup, api: ErpSetup },
} satisfies Record<string, Record<Origin, z.ZodType>>;

type Origin = 'file' | 'api';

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

export function kindsIn(connection: Partial<Record<Kind, unknown>>): Kind[] {
  return Kind.options.filter((kind) => connection[kind] !== undefined);
}

/** Parts a connection's set-up, if it has one, from its other fields. */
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
