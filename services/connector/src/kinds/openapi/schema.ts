import {
  asJsonObject,
  isJsonObject,
  parseExact,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import { sha256 } from '@toolgate/service';
import { follow, listOr, stepsOf, targetOf } from './references';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const HOLDS_SCHEMAS = words(`allOf anyOf oneOf not if then else items prefixItems contains
  additionalProperties propertyNames unevaluatedItems unevaluatedProperties`);
const HOLDS_NAMED_SCHEMAS = words('properties patternProperties dependentSchemas');
const HOLDS_DATA = words(`type enum const default title description deprecated format pattern
  uniqueItems dependentRequired contentEncoding contentMediaType`);
const HOLDS_NUMBER = words(`minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength
  maxLength minItems maxItems minContains maxContains minProperties maxProperties`);

const PLAIN_COMPONENT = /^#\/components\/schemas\/([\w.-]+)$/;

interface Definition {
  schema: unknown;
  references: Set<string>;
  characters: number;
}

function nameOf(reference: string): string {
  const plain = PLAIN_COMPONENT.exec(reference)?.[1];
  const last = (stepsOf(reference).at(-1) ?? '').replace(/\W+/g, '_');
  return plain ?? `${last}-${sha256(reference).slice(0, 8)}`;
}

/** Hand-written documents often quote their numbers. */
function toNumber(keyword: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(value)) return (parseExact(`[${value}]`) as unknown[])[0];
  throw new Error(`"${keyword}" must be a number, and is ${JSON.stringify(value)}.`);
}

/** OpenAPI 3.0 marks a bound as exclusive with a boolean beside it. */
function moveExclusiveBound(schema: JsonObject, flag: string, bound: string): void {
  if (typeof schema[flag] !== 'boolean') return;
  if (schema[flag] && schema[bound] !== undefined) schema[flag] = schema[bound];
  else Reflect.deleteProperty(schema, flag);
}

function orNull(schema: JsonObject): JsonObject {
  if (['$ref', 'allOf', 'anyOf', 'oneOf', 'const'].some((keyword) => keyword in schema)) {
    const { description, ...rest } = schema;
    return { ...(description !== undefined && { description }), anyOf: [rest, { type: 'null' }] };
  }
  if (schema.type !== undefined) schema.type = [...new Set([schema.type, 'null'].flat())];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  return schema;
}

/** Turns a document's schemas into JSON Schema 2020-12, as they apply to a request. */
export class Schemas {
  private readonly definitions = new Map<string, Definition>();

  constructor(private readonly document: JsonObject) {}

  /** Adds to `references` what the result refers to. */
  convert(source: unknown, references: Set<string>, readOnlyAbove: string[] = []): unknown {
    if (Array.isArray(source)) {
      return source.map((each) => this.convert(each, references, readOnlyAbove));
    }
    if (!isJsonObject(source)) return typeof source === 'boolean' ? source : {};
    const readOnly = [...readOnlyAbove, ...this.readOnlyIn(source)];
    const schema: JsonObject = {};

    for (const [keyword, value] of Object.entries(source)) {
      if (keyword === '$ref' && typeof value === 'string') {
        references.add(value);
        schema.$ref = `#/$defs/${nameOf(value)}`;
      } else if (keyword === 'required' && Array.isArray(value)) {
        schema.required = [...new Set(value.map(String))].filter((key) => !readOnly.includes(key));
      } else if (HOLDS_NAMED_SCHEMAS.has(keyword)) {
        const kept = Object.entries(asJsonObject(value)).filter(([key]) => !readOnly.includes(key));
        schema[keyword] = Object.fromEntries(
          kept.map(([key, each]) => [key, this.convert(each, references)]),
        );
      } else if (HOLDS_SCHEMAS.has(keyword)) {
        // A discriminator picks among choices that may well overlap.
        const isPicked = keyword === 'oneOf' && source.discriminator && !source.anyOf;
        const above = keyword === 'allOf' ? readOnly : [];
        schema[isPicked ? 'anyOf' : keyword] = this.convert(value, references, above);
      } else if (HOLDS_NUMBER.has(keyword) && value !== null) {
        schema[keyword] = toNumber(keyword, value);
      } else if (HOLDS_DATA.has(keyword)) {
        schema[keyword] = value;
      }
    }

    moveExclusiveBound(schema, 'exclusiveMinimum', 'minimum');
    moveExclusiveBound(schema, 'exclusiveMaximum', 'maximum');
    return source.nullable === true ? orNull(schema) : schema;
  }

  /** The `$defs` that these references need, however indirectly, and their length as JSON. */
  gather(references: Set<string>): { $defs: JsonObject; characters: number } {
    const needed = new Set(references);
    const entries: [string, unknown][] = [];
    let characters = 0;
    for (const reference of needed) {
      const definition = this.definitionOf(reference);
      entries.push([nameOf(reference), definition.schema]);
      characters += definition.characters;
      for (const further of definition.references) needed.add(further);
    }
    return { $defs: Object.fromEntries(entries), characters };
  }

  private definitionOf(reference: string): Definition {
    let definition = this.definitions.get(reference);
    if (definition === undefined) {
      const references = new Set<string>();
      const schema = this.convert(targetOf(this.document, reference), references);
      definition = { schema, references, characters: stringifyExact(schema).length };
      this.definitions.set(reference, definition);
    }
    return definition;
  }

  /** One part of an `allOf` may require what another marks as read-only. */
  private readOnlyIn(source: JsonObject, seen = new Set<unknown>()): string[] {
    if (seen.has(source.$ref ?? source)) return [];
    seen.add(source.$ref ?? source);
    const { properties, allOf } = follow(this.document, source);
    const own = Object.entries(asJsonObject(properties))
      .filter(([, property]) => follow(this.document, property).readOnly === true)
      .map(([name]) => name);
    return [...own, ...listOr(allOf).flatMap((part) => this.readOnlyIn(asJsonObject(part), seen))];
  }
}
