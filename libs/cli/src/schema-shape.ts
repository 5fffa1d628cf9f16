import type { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export type Form =
  | { kind: 'text' | 'boolean' | 'any' }
  | { kind: 'number'; minimum?: number; maximum?: number }
  | { kind: 'choice'; options: string[] }
  | { kind: 'list'; item: Shape }
  | { kind: 'map'; value: Shape }
  | { kind: 'object'; fields: Map<string, Shape> }
  | { kind: 'union'; variants: ObjectShape[] };

/** What a schema expects, as far as reading typed text and writing help need to know. */
export type Shape = Form & {
  description?: string;
  default?: unknown;
  required?: boolean;
  nullable?: boolean;
  /** It takes an object or text, so what is typed for it need not be JSON. */
  takesText?: boolean;
  /** It takes `true` or `false` in place of its keys. */
  takesBoolean?: boolean;
};

export type ObjectShape = Extract<Shape, { kind: 'object' }>;

export const ANYTHING: Shape = { kind: 'any' };

const subShape = (schema: unknown): Shape =>
  typeof schema === 'object' ? fromJsonSchema(schema as JsonSchema) : ANYTHING;

function objectForm({ properties, required = [], additionalProperties }: JsonSchema): Form {
  if (!properties) return { kind: 'map', value: subShape(additionalProperties) };
  const fields = Object.entries(properties).map(([name, field]): [string, Shape] => [
    name,
    { ...subShape(field), required: required.includes(name) },
  ]);
  return { kind: 'object', fields: new Map(fields) };
}

function unionForm(alternatives: JsonSchema[]): Shape {
  const variants = alternatives.filter(({ type }) => type !== 'null').map(fromJsonSchema);
  const nullable = variants.length < alternatives.length;
  if (variants.length === 1) return { ...(variants[0] as Shape), nullable };
  if (variants.every(({ kind }) => kind === 'text')) return { kind: 'text', nullable };
  if (variants.map(({ kind }) => kind).join() === 'text,map') {
    return { ...ANYTHING, takesText: true };
  }
  if (variants.map(({ kind }) => kind).join() === 'boolean,object') {
    return { ...(variants[1] as Shape), takesBoolean: true };
  }
  const areObjects = variants.every((variant) => variant.kind === 'object');
  return areObjects ? { kind: 'union', variants, nullable } : ANYTHING;
}

function formOf(schema: JsonSchema): Shape {
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return unionForm(alternatives);
  if (Array.isArray(schema.type)) {
    return unionForm(schema.type.map((type) => ({ ...schema, type })));
  }
  switch (schema.type) {
    case 'string': {
      const options = schema.const === undefined ? schema.enum : [schema.const];
      return options ? { kind: 'choice', options: options.map(String) } : { kind: 'text' };
    }
    case 'integer': {
      const { exclusiveMinimum: below, minimum, maximum } = schema;
      return { kind: 'number', minimum: typeof below === 'number' ? below + 1 : minimum, maximum };
    }
    case 'number':
      return { kind: 'number', minimum: schema.minimum, maximum: schema.maximum };
    case 'boolean':
      return { kind: 'boolean' };
    case 'array':
      return { kind: 'list', item: subShape(schema.items) };
    case 'object':
      return objectForm(schema);
    default:
      return ANYTHING;
  }
}

export function fromJsonSchema(schema: JsonSchema): Shape {
  const form = formOf(schema);
  return { ...form, description: schema.description ?? form.description, default: schema.default };
}

function mergeField(known: Shape | undefined, field: Shape): Shape {
  if (known?.kind !== 'choice' || field.kind !== 'choice') return { ...field, ...known };
  return { ...known, options: [...new Set([...known.options, ...field.options])] };
}

/** An object's fields, or those of all of a union's variants. */
export function fieldsOf(shape: Shape): Map<string, Shape> {
  if (shape.kind === 'object') return shape.fields;
  const fields = new Map<string, Shape>();
  if (shape.kind !== 'union') return fields;
  for (const [name, field] of shape.variants.flatMap((variant) => [...variant.fields])) {
    const known = fields.get(name);
    const required = shape.variants.every((variant) => variant.fields.get(name)?.required);
    const agree = !known || known.description === field.description;
    const description = agree ? field.description : undefined;
    fields.set(name, { ...mergeField(known, field), required, description });
  }
  return fields;
}

const BOOLEANS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Reads typed text as what the shape expects. Text that does not fit is left for the schema. */
export function fromText(text: string, shape: Shape): string | number | boolean {
  const word = text.trim().toLowerCase();
  switch (shape.kind) {
    case 'number':
      return /^[+-]?\d+(\.\d+)?$/.test(word) ? Number(word) : text;
    case 'boolean':
      return BOOLEANS.get(word) ?? text;
    case 'choice':
      return shape.options.find((option) => option.toLowerCase() === word) ?? text;
    default:
      return text;
  }
}

export function isScalar({ kind }: Shape): boolean {
  return kind === 'text' || kind === 'number' || kind === 'boolean' || kind === 'choice';
}
