import { z } from 'zod';
import { fromJsonSchema, type JsonSchema, type Shape } from './schema-shape';

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
}

export function shapeOf(schema: z.ZodType): Shape {
  return fromJsonSchema(jsonSchemaOf(schema));
}
