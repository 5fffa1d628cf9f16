// Finds the fields whose JSON Schema leaves out no rule, as it would a refinement or a transform.
// It reads the definitions that zod documents for tools. Whatever it does not know is not plain.
import { z } from 'zod';

const PLAIN_TYPES = ['string', 'number', 'boolean', 'enum'];
const PLAIN_CHECKS = ['min_length', 'max_length', 'greater_than', 'less_than', 'number_format'];

function isPlainCheck({ _zod: { def } }: z.core.$ZodCheck<never>): boolean {
  const { format, pattern } = def as Partial<z.core.$ZodCheckRegexDef>;
  // A JSON Schema's pattern has no flags.
  return format === 'regex' ? pattern?.flags === '' : PLAIN_CHECKS.includes(def.check);
}

function isPlain(schema: z.ZodType): boolean {
  const { type, checks = [] } = schema.def;
  if (schema instanceof z.ZodStringFormat || !checks.every(isPlainCheck)) return false;
  const isWrapped = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  return isWrapped ? isPlain(schema.unwrap() as z.ZodType) : PLAIN_TYPES.includes(type);
}

/** Gives nothing unless the input is an object whose fields are each checked by themselves. */
export function plainFieldsOf(input: z.ZodType): string[] | undefined {
  if (!(input instanceof z.ZodObject) || input.def.checks?.length) return undefined;
  const fields = Object.entries<z.ZodType>(input.shape);
  return fields.filter(([, field]) => isPlain(field)).map(([name]) => name);
}
