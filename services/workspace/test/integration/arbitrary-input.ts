import { Kind } from '@toolgate/contracts/connector';
import type { JsonObject } from '@toolgate/contracts/json';
import type { PublicOperation } from '@toolgate/contracts/operation';
import { MONID_KEY } from '@toolgate/testing';
import fc from 'fast-check';
import { z } from 'zod';
import type { Ids } from './seeded-company';

type Schema = z.core.JSONSchema.JSONSchema;

export interface Vocabulary {
  named: Ids;
  made: Ids;
  /** The only address that any input holds. */
  url: string;
}

/** Fields that name something, and where the ids of such things are listed. */
const LISTED_UNDER: Record<string, string> = {
  tool: 'modes',
  upstream_name: 'tools',
  fingerprint: 'fingerprints',
  agent: 'agents',
  workflow: 'workflows',
  trigger: 'triggers',
};

/** Any other kind of connection may imply a vendor's own address, which no input may lead to. */
const LOCAL_KINDS = ['mcp', 'openapi', 'knowledge_base'];
const VENDORS = Kind.options.filter((kind) => !LOCAL_KINDS.includes(kind));

function textFor(schema: Schema, field: string, words: Vocabulary): fc.Arbitrary<string> {
  if (schema.format === 'uri') return fc.constant(words.url);
  if (field === 'endpoint') return fc.constant('/reviews');
  if (field === 'api_key') return fc.constant(MONID_KEY);
  if (field === 'hosts') return fc.constant('127.0.0.1');
  if (schema.format === 'email') return fc.constant('someone@example.com');
  if (schema.format === 'date-time') return fc.constant('2999-01-01T00:00:00Z');
  // An app of the catalogue would lead to its vendor's address too.
  const named: Ids = { ...words.named, apps: [] };
  const listed = named[LISTED_UNDER[field] ?? field];
  return fc.constantFrom(...(listed ?? [...new Set(Object.values(named).flat()), 'new']));
}

function valueFor(schema: Schema, field: string, words: Vocabulary): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => valueFor(choice, field, words)));
  if (schema.enum) return fc.constantFrom<unknown>(...schema.enum);
  if ('const' in schema) return fc.constant(schema.const);

  switch (schema.type) {
    case 'object': {
      const fields = Object.entries(schema.properties ?? {}).filter(
        ([name]) => !VENDORS.includes(name),
      );
      const model = fields.map(([name, of]) => [name, valueFor(of as Schema, name, words)]);
      const requiredKeys = schema.required ?? [];
      const sparse = fc.record(
        Object.fromEntries(model.filter(([name]) => requiredKeys.includes(name as string))),
      );
      return fc.oneof(sparse, fc.record(Object.fromEntries(model), { requiredKeys }));
    }
    case 'array':
      return fc.array(valueFor(schema.items as Schema, field, words), { maxLength: 2 });
    case 'string':
      return textFor(schema, field, words);
    case 'integer':
    case 'number':
      // The least of each, since a number may be a time to wait.
      return fc.constantFrom(schema.minimum ?? 1, schema.default ?? 1);
    case 'boolean':
      return fc.boolean();
    default:
      return fc.constant(null);
  }
}

/** Made ids go only where they are looked up, so that nothing is ever created under one. */
export function pathsOf({ route }: PublicOperation, words: Vocabulary): JsonObject[] {
  const ids = route.method === 'PUT' ? words.named : { ...words.named, ...words.made };
  let paths: JsonObject[] = [{}];
  for (const [, before, field, after] of route.path.matchAll(
    /([\w-]+)\/{(\w+)}(?=\/([\w-]+)|$)/g,
  )) {
    const listed = ids[`${before}/${after}`] ?? ids[LISTED_UNDER[field] ?? before];
    const fitting = [...new Set(listed ?? Object.values(ids).flat())];
    paths = paths.flatMap((path) => fitting.map((id) => ({ ...path, [field]: id })));
  }
  return paths;
}

/** Valid inputs of any operation, drawn from its schema and filled with the ids given. */
export function arbitraryInput(of: PublicOperation, words: Vocabulary): fc.Arbitrary<JsonObject> {
  const schema = z.toJSONSchema(of.input, { io: 'input', unrepresentable: 'any' });
  const inputs = fc
    .tuple(valueFor(schema, '', words), fc.constantFrom(...pathsOf(of, words)))
    .map(([rest, path]) => ({ ...(rest as JsonObject), ...path }));
  const isValid = (input: JsonObject) => of.input.safeParse(input).success;
  if (!fc.sample(inputs, { numRuns: 200, seed: 1 }).some(isValid)) {
    throw new Error(`No valid input was found for ${of.name}. Teach textFor its fields.`);
  }
  return inputs.filter(isValid);
}
