import { z } from 'zod';
import { Config, ConnectionConfig } from './config';
import type { JsonObject } from '../json/json';
import { Kind } from '../connector/kinds';
import { MonidConfig } from '../billing/records/paid';
import { AgentSettings, Person } from '../workspace/records/workspace';

/** The sections that no verdict depends on. */
const OTHER_SECTIONS = ['secrets', 'workflows', 'triggers', 'notifications', 'sso'] as const;

/** The same for the fields of a section. With those sections, they hold every secret. */
const OTHER_FIELDS = {
  people: ['token'],
  agents: ['key'],
  connections: ['key', 'oauth', ...Kind.options],
  monid: ['api_key', 'base_url'],
} as const;

function ignoring<Key extends string>(
  keys: readonly Key[],
): Record<Key, z.ZodOptional<z.ZodUnknown>> {
  const ignored = z.unknown().optional().describe('Ignored.');
  return Object.fromEntries(keys.map((key) => [key, ignored])) as never;
}

/** A configuration that is only to be tried, and so needs no secret and no address. */
export const ProposedConfig = Config.extend({
  ...ignoring(OTHER_SECTIONS),
  people: z.array(Person.extend(ignoring(OTHER_FIELDS.people))).default([]),
  agents: z.array(AgentSettings.extend(ignoring(OTHER_FIELDS.agents))).default([]),
  connections: z.array(ConnectionConfig.extend(ignoring(OTHER_FIELDS.connections))).default([]),
  monid: MonidConfig.extend(ignoring(OTHER_FIELDS.monid)).optional(),
});
export type ProposedConfig = z.infer<typeof ProposedConfig>;

/** Whether `ProposedConfig` ignores what stands at this place. */
export function isIgnoredInProposal([section, ...inside]: readonly PropertyKey[]): boolean {
  const fields = new Map<unknown, readonly unknown[]>(Object.entries(OTHER_FIELDS)).get(section);
  const field = inside.find((step) => typeof step !== 'number');
  return fields?.includes(field) ?? OTHER_SECTIONS.some((name) => name === section);
}

function without(entry: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(entry).filter(([key]) => !keys.includes(key)));
}

/** Drops all that is ignored. The result is fit to rehearse, and never to apply. */
export function withoutSecrets(proposed: ProposedConfig): Config {
  const { people, agents, connections, monid } = proposed;
  const config: JsonObject = {
    ...without(proposed, OTHER_SECTIONS),
    people: people.map((person) => without(person, OTHER_FIELDS.people)),
    agents: agents.map((agent) => without(agent, OTHER_FIELDS.agents)),
    connections: connections.map((connection) => without(connection, OTHER_FIELDS.connections)),
    monid: monid && without(monid, OTHER_FIELDS.monid),
  };
  return config as Config;
}

export const CONFIG_SCHEMA_PATH = '/toolgate.schema.json';

const VARIABLE = { type: 'string', pattern: '\\$\\{\\w+\\}' };
const NULL = { type: 'null' };

/** Lets a value be what the file's reader takes too: a variable, or nothing for an empty entry. */
function allowAsWritten(schema: JsonObject): void {
  const { type, description, default: fallback, ...rest } = schema;
  const mayBeEmpty = type === 'object' || (type === 'array' && fallback !== undefined);
  const isPlain = type === 'string' && Object.keys(rest).length === 0;
  if (type === undefined || isPlain || (type === 'array' && !mayBeEmpty)) return;
  for (const key of ['type', ...Object.keys(rest)]) Reflect.deleteProperty(schema, key);
  schema.anyOf = [{ type, ...rest }, mayBeEmpty ? NULL : VARIABLE];
}

/** For editors. Draft 7 is what the YAML language server reads. */
export function configJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(Config, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
  const text = JSON.stringify({ title: 'Toolgate configuration', ...schema });
  return JSON.parse(text, (key, value: JsonObject) => {
    if (key !== '' && key !== 'default' && typeof value?.type === 'string') allowAsWritten(value);
    return value;
  }) as JsonObject;
}
